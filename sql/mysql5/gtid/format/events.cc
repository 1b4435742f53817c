// SPDX-License-Identifier: GPL-2.0-only
#include "events.h"

#include <zlib.h>

#include "binlog/reader/event_groups.h"

namespace outrider {
namespace gtid {

namespace {

constexpr size_t kGtidBytes = 25;
constexpr uint8_t kMayHaveStatements = 1, kLogicalClock = 2;

bool is_between_groups(uint8_t type) {
  switch (type) {
    case binlog::kStop:
    case binlog::kRotate:
    case binlog::kFormat:
    case binlog::kMysqlHead:
    case binlog::kCheckpoint:
    case binlog::kGtidList:
    case binlog::kStartEncryption:
      return true;
    default:
      return false;
  }
}

bool leads_to_statement(uint8_t type) {
  switch (type) {
    case binlog::kIntVar:
    case binlog::kRand:
    case binlog::kUserVar:
    case binlog::kTableMap:
    case binlog::kAnnotateRows:
      return true;
    default:
      return false;
  }
}

bool ends_transaction(const Event &event) {
  const uint8_t type = event.type();
  if (type != binlog::kQuery)
    return type == binlog::kXid || type == binlog::kXaPrepare ||
           type == binlog::kIncident;
  const std::string start = event.query_start();
  return start == "COMMIT" || start == "ROLLBACK";
}

}  // namespace

Gtid gtid_in(const Event &event) {
  Bytes body = body_of(event).from(1);
  const Uuid uuid = take_uuid(&body);
  const auto number = int64_t(body.take_number(8));
  if (number < 1 || number == INT64_MAX) throw Damaged();
  return {uuid, number};
}

Clock clock_in(const Event &event) {
  const Bytes rest = body_of(event).from(kGtidBytes);
  if (!rest.size() || rest.number(0, 1) != kLogicalClock) return {0, 0};
  return {int64_t(rest.number(1, 8)), int64_t(rest.number(9, 8))};
}

std::string gtid_event_body(const Gtid &gtid, const Clock &clock) {
  std::string body(1, kMayHaveStatements);
  body.append(gtid.uuid.begin(), gtid.uuid.end());
  append_number(gtid.number, 8, &body);
  body += char(kLogicalClock);
  append_number(clock.last_committed, 8, &body);
  append_number(clock.sequence_number, 8, &body);
  return body;
}

Header header_of(const Event &event) {
  return {uint32_t(binlog::little_endian(event.bytes, 4)), event.type(),
          event.server_id(), event.end_position(),
          uint16_t(binlog::little_endian(event.bytes + 17, 2))};
}

std::string make_event(const Header &header, const std::string &body, bool has_checksum) {
  const size_t length =
      binlog::kHeaderBytes + body.size() + (has_checksum ? binlog::kChecksumBytes : 0);
  std::string event;
  event.reserve(length);
  append_number(header.time, 4, &event);
  append_number(header.type, 1, &event);
  append_number(header.server_id, 4, &event);
  append_number(length, 4, &event);
  append_number(header.end_position, 4, &event);
  append_number(header.flags, 2, &event);
  event += body;
  if (has_checksum)
    append_number(
        crc32(0, reinterpret_cast<const Bytef *>(event.data()), uInt(event.size())),
        binlog::kChecksumBytes, &event);
  return event;
}

bool begins_transaction(const Event &event) {
  const std::string start = event.query_start();
  return start == "BEGIN" || start.rfind("XA START ", 0) == 0;
}

Framing::Place Framing::add(const Event &event) {
  const uint8_t type = event.type();
  const bool was_outside = m_state == kOutside;
  if (is_between_groups(type) || (was_outside && type == binlog::kIncident)) {
    m_state = kOutside;
    return {false, false, false};
  }
  if (type == binlog::kHeartbeat) return {false, false, false};
  if (header_of(event).flags & kMayBeIgnored) return {!was_outside, false, false};
  if (type == binlog::kMysqlGtid || type == binlog::kAnonymousGtid) {
    m_state = kAnnounced;
    return {true, true, false};
  }
  if (type == binlog::kGtid) {
    const bool opens = m_state != kAnnounced;
    m_state = binlog::EventGroup(event).standalone ? kStatement : kTransaction;
    return {true, opens, false};
  }
  if (was_outside || m_state == kAnnounced)
    m_state = begins_transaction(event) ? kTransaction : kStatement;
  const bool closes =
      m_state == kTransaction ? ends_transaction(event) : !leads_to_statement(type);
  if (closes) m_state = kOutside;
  return {true, was_outside, closes};
}

}  // namespace gtid
}  // namespace outrider
