// SPDX-License-Identifier: GPL-2.0-only
#include "survey.h"

#include <algorithm>
#include <cstring>
#include <exception>

namespace outrider {
namespace binlog {

namespace {

constexpr uint8_t kMagic[] = {0xfe, 'b', 'i', 'n'};
constexpr uint64_t kSectorBytes = 512;
/** No event that can begin a write is longer. */
constexpr size_t kLongestOpener = 1024;
/** A commit group that is smaller reaches the kernel in one system call. */
constexpr uint64_t kSingleCallBytes = 56 << 10;

struct Gtid {
  bool standalone = false;
  /** Shared by the transactions of one write; 0 for one that was written alone. */
  uint64_t commit_id = 0;

  Gtid() = default;
  explicit Gtid(const Event &event) {
    constexpr size_t kFlagsOffset = 12;
    if (event.body_length() <= kFlagsOffset) return;
    const uint8_t flags = event.body()[kFlagsOffset];
    standalone = flags & 1;
    if (flags & 2 && event.body_length() > kFlagsOffset + 8)
      commit_id = little_endian(event.body() + kFlagsOffset + 1, 8);
  }
};

bool ends_group(const Event &event, const Gtid &group) {
  switch (event.type()) {
    case kXid:
    case kXaPrepare:
      return true;
    case kIntVar:
    case kRand:
    case kUserVar:
    case kTableMap:
    case kAnnotateRows:
      return false;
    default:
      return group.standalone || event.query_start() == "COMMIT" ||
             event.query_start() == "ROLLBACK";
  }
}

bool is_written_alone(const Event &event) {
  return event.type() == kCheckpoint || event.type() == kRotate || event.type() == kStop;
}

class Surveyor {
 public:
  Surveyor(int file, Survey &result) : m_reader(file), m_result(result) {}

  Survey::Verdict run(Cipher *cipher, const Visitor &visit, bool even_if_closed) {
    m_result.size = m_reader.size();
    const Survey::Verdict header = read_format(even_if_closed);
    if (header != Survey::kSound) return header;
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
      return m_at >= m_result.data_end || is_torn() ? Survey::kSound : Survey::kDamaged;
    }
    if (!encrypted) return Survey::kForeign;
    while (const size_t length = m_reader.length_at(m_at)) m_at += length;
    return Survey::kUnreadable;
  }

 private:
  Survey::Verdict read_format(bool even_if_closed) {
    if (memcmp(m_reader.bytes(0, sizeof kMagic), kMagic, sizeof kMagic) != 0)
      return Survey::kForeign;
    m_at = sizeof kMagic;
    const Event format = m_reader.event_at(m_at);
    if (!format || format.type() != kFormat || format.body_length() <= kChecksumBytes)
      return Survey::kForeign;
    const bool in_use = format.bytes[17] & 1;
    if (!in_use && !even_if_closed) return Survey::kClosed;
    if (format.bytes[format.length - kChecksumBytes - 1] == 1)
      m_reader.expect_checksums();
    m_at += format.length;
    return Survey::kSound;
  }

  void walk_events(const Visitor &visit) {
    while (const Event event = m_reader.event_at(m_at)) {
      if (visit) visit(event);
      // A group that a failed write left unfinished ends where something else begins.
      if (event.type() == kGtid) {
        const Gtid next(event);
        if (!next.commit_id || next.commit_id != m_group.commit_id) m_write_start = m_at;
        m_group = next;
        m_in_group = true;
      } else if (is_written_alone(event) || ends_group(event, m_group)) {
        m_in_group = false;
      }
      m_at += m_reader.length_at(m_at);
      if (!m_in_group) m_result.groups_end = m_at;
    }
  }

  /** Whether the fault at m_at is what an interrupted last write leaves. */
  bool is_torn() {
    bool followed = false;
    bool id_is_known = m_in_group;
    uint64_t commit_id = m_group.commit_id;
    for (uint64_t offset = m_at + 1; offset < m_result.data_end; offset++) {
      const size_t length = m_reader.length_at(offset);
      if (!length || length > kLongestOpener) continue;
      const Event event = m_reader.event_at(offset);
      if (!event || event.end_position() != uint32_t(offset + length)) continue;
      if (is_written_alone(event)) return false;
      if (event.type() != kGtid) continue;
      const uint64_t next_id = Gtid(event).commit_id;
      if (!next_id || (id_is_known && next_id != commit_id)) return false;
      followed = id_is_known = true;
      commit_id = next_id;
    }
    const size_t length = m_reader.length_at(m_at);
    if (misses_a_sector(m_at + std::max(length, kHeaderBytes))) return true;
    return !followed && (!length || m_at + length > m_result.data_end);
  }

  /** A sector keeps what an earlier system call put in it. That ends at an event, here
  m_at, unless the write took several calls. */
  bool misses_a_sector(uint64_t end) {
    const bool took_several_calls = m_in_group && end - m_write_start > kSingleCallBytes;
    for (uint64_t from = m_at; from < end;) {
      const uint64_t to = (from / kSectorBytes + 1) * kSectorBytes;
      if (m_reader.is_zero(took_several_calls ? to - 1 : from, to)) return true;
      from = to;
    }
    return false;
  }

  EventReader m_reader;
  Survey &m_result;
  uint64_t &m_at = m_result.events_end;
  Gtid m_group;
  uint64_t m_write_start = 0;
  bool m_in_group = false;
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

Survey survey(int file, Cipher *cipher, const Visitor &visit, bool even_if_closed) {
  Survey result;
  try {
    result.verdict = Surveyor(file, result).run(cipher, visit, even_if_closed);
  } catch (const std::exception &error) {
    result.verdict = Survey::kFailed;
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
  const Survey first = survey(file, nullptr);
  switch (first.verdict) {
    case Survey::kDamaged:
      // A write in progress can look like damage, but not twice in the same place.
      if (survey(file, nullptr).events_end == first.events_end) return UINT64_MAX;
      return first.events_end;
    case Survey::kSound:
    case Survey::kUnreadable:
      return first.events_end;
    default:
      return UINT64_MAX;
  }
}

}  // namespace binlog
}  // namespace outrider
