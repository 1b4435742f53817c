// SPDX-License-Identifier: GPL-2.0-only
#include "outbound.h"

#include "binlog/reader/event_groups.h"
#include "xid.h"

namespace outrider {
namespace gtid {

namespace {

constexpr size_t kShortestFiller = 2;

/** Settings that change nothing: an empty time zone, and the default locale. */
std::string filler(size_t length) {
  std::string settings;
  if (length % 2) settings.assign("\7\0\0", 3);
  while (settings.size() < length) settings.append("\5\0", 2);
  return settings;
}

/** @return nothing if the statement cannot have that length */
std::string query_body(const std::string &statement, size_t length) {
  if (length < kEmptyQueryBytes + statement.size()) return "";
  const size_t spare = length - kEmptyQueryBytes - statement.size();
  if (spare && (spare < kShortestFiller || spare > UINT16_MAX)) return "";
  std::string body(11, '\0');
  append_number(spare, 2, &body);
  return body + filler(spare) + '\0' + statement;
}

}  // namespace

size_t room_for_xa_start(size_t identifier_bytes) {
  return kEmptyQueryBytes + kShortestFiller + strlen("XA START X'',X'',4294967295") +
         2 * identifier_bytes;
}

std::string replacement_for(const Event &event, bool has_checksum) {
  if (event.type() != binlog::kGtid && event.type() != binlog::kAnnotateRows) return "";
  Header header = header_of(event);
  if (event.type() == binlog::kGtid) {
    const binlog::EventGroup group(event);
    if (!group.standalone) {
      const std::string body =
          query_body(group.xid.empty() ? "BEGIN" : "XA START " + xid_text(group.xid),
                     event.body_length());
      header.type = binlog::kQuery;
      header.flags = kNeedsNoDatabase;
      return body.empty() ? "" : make_event(header, body, has_checksum);
    }
  }
  header.type = binlog::kIgnorable;
  header.flags = kMayBeIgnored;
  return make_event(header, std::string(event.body_length(), '\0'), has_checksum);
}

std::string rotate_event(const Position &position, uint32_t server_id,
                         bool has_checksum) {
  std::string body;
  append_number(position.offset, 8, &body);
  return make_event({0, binlog::kRotate, server_id, 0, kArtificial}, body + position.file,
                    has_checksum);
}

std::string heartbeat_event(const Position &position, uint32_t server_id,
                            bool has_checksum) {
  return make_event({0, binlog::kHeartbeat, server_id, uint32_t(position.offset), 0},
                    position.file, has_checksum);
}

std::string quiet_format(const Event &format, bool has_position) {
  const size_t kTimeOffset = 52, kTimeBytes = 4;
  const Bytes whole = body_of(format);
  const size_t rest =
      whole.from(kTimeOffset + kTimeBytes + binlog::kChecksumBytes).size();
  const std::string body = whole.part(0, kTimeOffset).text() +
                           std::string(kTimeBytes, '\0') +
                           whole.part(kTimeOffset + kTimeBytes, rest).text();
  Header header = header_of(format);
  if (!has_position) header.end_position = 0;
  return make_event(header, body, true);
}

}  // namespace gtid
}  // namespace outrider
