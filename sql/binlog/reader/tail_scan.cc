// SPDX-License-Identifier: GPL-2.0-only
#include "tail_scan.h"

#include <algorithm>
#include <cstring>
#include <exception>

#include "event_groups.h"

namespace outrider {
namespace binlog {

namespace {

constexpr uint8_t kMagic[] = {0xfe, 'b', 'i', 'n'};
constexpr uint64_t kSectorBytes = 512;
/** No event that can begin a write is longer. */
constexpr size_t kLongestOpener = 1024;
/** With a checksum. */
constexpr uint64_t kMysqlGtidBytes = 65;
/** A commit group that is smaller reaches the kernel in one system call. */
constexpr uint64_t kSingleCallBytes = 56 << 10;

class TailScanner {
 public:
  TailScanner(int file, TailScan &result) : m_reader(file), m_result(result) {}

  TailScan::Verdict run(Cipher *cipher, const Visitor &visit, bool even_if_closed) {
    m_result.size = m_reader.size();
    const TailScan::Verdict header = read_format(even_if_closed);
    if (header != TailScan::kSound) return header;
    m_result.data_end = m_reader.data_end();

    Event event = m_reader.event_at(m_at);
    const bool encrypted = event && event.type() == kStartEncryption;
    if (encrypted) {
      const bool has_key = cipher && m_reader.start_decrypting(event, *cipher);
      m_at += m_reader.length_at(m_at);
      event = has_key ? m_reader.event_at(m_at) : Event{};
    }
    // The header was synced before the file was listed, so this event is never torn.
    if (event && event.type() == kGtidList) {
      walk_events(visit);
      return m_at >= m_result.data_end || is_torn() ? TailScan::kSound
                                                    : TailScan::kDamaged;
    }
    if (!encrypted) return TailScan::kForeign;
    while (const size_t length = m_reader.length_at(m_at)) m_at += length;
    return TailScan::kUnreadable;
  }

 private:
  TailScan::Verdict read_format(bool even_if_closed) {
    if (memcmp(m_reader.bytes(0, sizeof kMagic), kMagic, sizeof kMagic) != 0)
      return TailScan::kForeign;
    m_at = sizeof kMagic;
    const Event format = m_reader.event_at(m_at);
    if (!format || format.type() != kFormat || format.body_length() <= kChecksumBytes)
      return TailScan::kForeign;
    const bool in_use = format.bytes[17] & 1;
    if (!in_use && !even_if_closed) return TailScan::kClosed;
    if (announces_checksums(format)) m_reader.expect_checksums();
    m_at += format.length;
    return TailScan::kSound;
  }

  void walk_events(const Visitor &visit) {
    while (const Event event = m_reader.event_at(m_at)) {
      if (visit) visit(event);
      m_has_mysql_gtids |= event.type() == kMysqlHead;
      const uint64_t last_id = m_groups.group().commit_id;
      if (m_groups.add(event) && (!last_id || m_groups.group().commit_id != last_id))
        m_write_start = m_at;
      m_at += m_reader.length_at(m_at);
      if (!m_groups.is_open() && !m_groups.is_announced()) m_result.groups_end = m_at;
    }
  }

  /** Whether the fault at m_at is what an interrupted last write leaves. */
  bool is_torn() {
    bool followed = false;
    bool id_is_known = m_groups.is_open();
    uint64_t commit_id = m_groups.group().commit_id;
    for (uint64_t offset = m_at + 1; offset < m_result.data_end; offset++) {
      const size_t length = m_reader.length_at(offset);
      if (!length || length > kLongestOpener) continue;
      const Event event = m_reader.event_at(offset);
      if (!event || event.end_position() != uint32_t(offset + length)) continue;
      if (is_written_alone(event)) return false;
      if (event.type() != kGtid) continue;
      const uint64_t next_id = EventGroup(event).commit_id;
      const bool is_faulty_group = !m_groups.is_open() && follows_mysql_gtid(offset);
      if ((!next_id && !is_faulty_group) || (id_is_known && next_id != commit_id))
        return false;
      followed = id_is_known = true;
      commit_id = next_id;
    }
    const size_t length = m_reader.length_at(m_at);
    if (misses_a_sector(m_at + std::max(length, kHeaderBytes))) return true;
    return !followed && (!length || m_at + length > m_result.data_end);
  }

  /** Whether the faulty event can be MySQL's GTID of the group that begins at offset. */
  bool follows_mysql_gtid(uint64_t offset) const {
    return m_has_mysql_gtids && offset - m_at <= kMysqlGtidBytes;
  }

  /** A sector keeps what an earlier system call put in it. That ends at an event, here
  m_at, unless the write took several calls. */
  bool misses_a_sector(uint64_t end) {
    const bool took_several_calls =
        m_groups.is_open() && end - m_write_start > kSingleCallBytes;
    for (uint64_t from = m_at; from < end;) {
      const uint64_t to = (from / kSectorBytes + 1) * kSectorBytes;
      if (m_reader.is_zero(took_several_calls ? to - 1 : from, to)) return true;
      from = to;
    }
    return false;
  }

  EventReader m_reader;
  TailScan &m_result;
  uint64_t &m_at = m_result.events_end;
  GroupReader m_groups;
  uint64_t m_write_start = 0;
  bool m_has_mysql_gtids = false;
};

bool ends_in_zeros(int file) {
  try {
    EventReader reader(file);
    const uint64_t size = reader.size();
    return size >= kHeaderBytes && reader.is_zero(size - kHeaderBytes, size);
  } catch (const std::exception &) {
    return false;
  }
}

}  // namespace

TailScan scan_tail(int file, Cipher *cipher, const Visitor &visit, bool even_if_closed) {
  TailScan result;
  try {
    result.verdict = TailScanner(file, result).run(cipher, visit, even_if_closed);
  } catch (const std::exception &error) {
    result.verdict = TailScan::kFailed;
    result.error = error.what();
  }
  return result;
}

bool is_padded_at(int file, uint64_t offset) {
  try {
    EventReader reader(file);
    if (offset >= reader.size()) return false;
    const auto has_no_header = [&reader](uint64_t at) {
      return at + kHeaderBytes <= reader.size() && reader.is_zero(at, at + kHeaderBytes);
    };
    // A copy may have caught the first part of an event.
    const uint64_t next = offset + std::max(reader.length_at(offset), kHeaderBytes);
    return has_no_header(offset) || has_no_header(next) || ends_in_zeros(file);
  } catch (const std::exception &) {
    return false;
  }
}

uint64_t end_before_zeros(int file) {
  if (!ends_in_zeros(file)) return UINT64_MAX;
  const TailScan first = scan_tail(file, nullptr);
  switch (first.verdict) {
    case TailScan::kDamaged:
      // A write in progress can look like damage, but not twice in the same place.
      if (scan_tail(file, nullptr).events_end == first.events_end) return UINT64_MAX;
      return first.events_end;
    case TailScan::kSound:
    case TailScan::kUnreadable:
      return first.events_end;
    default:
      return UINT64_MAX;
  }
}

}  // namespace binlog
}  // namespace outrider
