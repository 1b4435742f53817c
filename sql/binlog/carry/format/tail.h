// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <map>
#include <string>

#include "record.h"

namespace outrider {
namespace carry {

/** The server syncs the binary log rather than let redo alone hold more. */
constexpr uint64_t kMostUnsyncedBytes = uint64_t{32} << 20;

/** What redo holds of the newest binary log beyond its synced end. Recovery scans parts
of redo repeatedly and out of order, which makes no difference to the result. */
class Tail {
 public:
  void add(uint64_t lsn, const uint8_t *bytes, size_t size) {
    Record record;
    const Record::Parsed parsed = record.parse(bytes, size);
    if (parsed != Record::kValid) return fail(parsed);
    if (record.offset + record.length - record.synced_end > kMostUnsyncedBytes)
      return fail(Record::kMalformed);

    if (!(record.log == m_log)) {
      // A log is synced before the next one is begun.
      if (lsn < m_lsn) return;
      m_log = record.log;
      m_synced_end = 0;
      m_pieces.clear();
    }
    if (lsn > m_lsn) m_lsn = lsn;
    if (record.synced_end > m_synced_end) m_synced_end = record.synced_end;
    if (record.length) {
      m_pieces[record.offset].assign(record.bytes, record.bytes + record.length);
      m_is_encrypted = Record::is_encrypted(bytes);
    }
    // Syncs end between groups, so never within a piece.
    m_pieces.erase(m_pieces.begin(), m_pieces.lower_bound(m_synced_end));
  }

  /** Of the worst record. */
  Record::Parsed state() const { return m_state; }
  bool is_encrypted() const { return m_is_encrypted; }
  /** Whether the log was synced up to the end of its last record. */
  bool empty() const { return m_pieces.empty(); }
  const Identity &log() const { return m_log; }
  /** Valid unless empty(). Earlier pieces may precede the checkpoint; they were synced.
   */
  uint64_t offset() const { return m_pieces.begin()->first; }
  uint64_t end() const {
    return m_pieces.rbegin()->first + m_pieces.rbegin()->second.size();
  }

  /** @return false if the pieces leave a gap or overlap */
  bool join(std::string &bytes) const {
    bytes.clear();
    for (const auto &piece : m_pieces) {
      if (piece.first != offset() + bytes.size()) return false;
      bytes += piece.second;
    }
    return true;
  }

 private:
  void fail(Record::Parsed why) {
    if (m_state != Record::kNewer) m_state = why;
  }

  Record::Parsed m_state = Record::kValid;
  Identity m_log{};
  bool m_is_encrypted = false;
  uint64_t m_lsn = 0;
  uint64_t m_synced_end = 0;
  std::map<uint64_t, std::string> m_pieces;
};

}  // namespace carry
}  // namespace outrider
