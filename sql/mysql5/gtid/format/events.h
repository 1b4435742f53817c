// SPDX-License-Identifier: GPL-2.0-only
/* MySQL's two events for GTIDs, and where groups of events begin and end.

With gtid_mode=ON our binary log has both events in 5.7's own layout. That is version 1 of
this format, and a later version must use other event types:

  - The head, type 35, follows MariaDB's GTID list. It holds every GTID of earlier logs.
  - The GTID event, type 33, stands directly before each GTID event of MariaDB's. */
#pragma once

#include <string>

#include "binlog/reader/events.h"
#include "set.h"

namespace outrider {
namespace gtid {

/** A query event's fixed part, and the end of an empty database name. */
constexpr size_t kEmptyQueryBytes = 14;

using binlog::Event;

inline Bytes body_of(const Event &event) {
  return {reinterpret_cast<const char *>(event.body()), event.body_length()};
}

/** Numbers the groups of one file. A group did not conflict with those that come after
last_committed. Both are 0 from MySQL 5.6, which has no such clock. */
struct Clock {
  int64_t last_committed, sequence_number;
};

/** The first two throw Damaged. */
Gtid gtid_in(const Event &event);
Clock clock_in(const Event &event);
std::string gtid_event_body(const Gtid &gtid, const Clock &clock);

struct Header {
  uint32_t time;
  uint8_t type;
  uint32_t server_id, end_position;
  uint16_t flags;
};

constexpr uint16_t kNeedsNoDatabase = 8, kArtificial = 0x20, kMayBeIgnored = 0x80;

Header header_of(const Event &event);
std::string make_event(const Header &header, const std::string &body, bool has_checksum);

/** Follows a log or a stream in either dialect, with or without GTIDs. */
class Framing {
 public:
  struct Place {
    bool is_in_group, opens, closes;
  };

  /** Call it with each event. A group that is cut short ends where another thing begins,
  and no event closes it. */
  Place add(const Event &event);

  bool is_open() const { return m_state != kOutside; }

 private:
  enum State { kOutside, kAnnounced, kStatement, kTransaction };

  State m_state = kOutside;
};

/** Whether it is BEGIN or XA START. */
bool begins_transaction(const Event &event);

}  // namespace gtid
}  // namespace outrider
