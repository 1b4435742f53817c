// SPDX-License-Identifier: GPL-2.0-only
#include "event_groups.h"

namespace outrider {
namespace binlog {

namespace {

constexpr size_t kFlagsOffset = 12;

std::string read_xid(const uint8_t *bytes, size_t length) {
  constexpr size_t kFixedBytes = 6, kLongestPart = 64;
  if (length < kFixedBytes) return "";
  const size_t global = bytes[4], branch = bytes[5];
  const size_t whole = kFixedBytes + global + branch;
  if (global > kLongestPart || branch > kLongestPart || whole > length) return "";
  return {bytes, bytes + whole};
}

bool ends_group(const Event &event, const EventGroup &group) {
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

}  // namespace

EventGroup::EventGroup(const Event &gtid) : server_id(gtid.server_id()) {
  const size_t length = gtid.body_length();
  if (length <= kFlagsOffset) return;
  const uint8_t flags = gtid.body()[kFlagsOffset];
  standalone = flags & kStandalone;
  completes_xa = flags & kCompletesXa;
  size_t at = kFlagsOffset + 1;
  if (flags & kHasCommitId) {
    if (at + sizeof commit_id > length) return;
    commit_id = little_endian(gtid.body() + at, sizeof commit_id);
    at += sizeof commit_id;
  }
  if (flags & (kPreparesXa | kCompletesXa)) xid = read_xid(gtid.body() + at, length - at);
}

bool is_written_alone(const Event &event) {
  return event.type() == kCheckpoint || event.type() == kRotate || event.type() == kStop;
}

bool GroupReader::add(const Event &event) {
  m_is_announced = event.type() == kMysqlGtid;
  if (m_is_announced) {
    m_is_open = false;
    return false;
  }
  // A group that a failed write left unfinished ends where something else begins.
  if (event.type() == kGtid) {
    m_group = EventGroup(event);
    m_is_open = true;
    return true;
  }
  if (is_written_alone(event) || ends_group(event, m_group)) m_is_open = false;
  return false;
}

}  // namespace binlog
}  // namespace outrider
