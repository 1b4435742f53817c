// SPDX-License-Identifier: GPL-2.0-only
/* From our binary log to what MySQL can read. MySQL finds its position by adding up the
lengths of events, so one that is replaced keeps its length.

    MariaDB's GTID of a transaction          BEGIN, or XA START
    that of a lone statement; an annotation  an event that may be ignored
    a GTID list; a checkpoint                left out, and then the position is restated
*/
#pragma once

#include "events.h"

namespace outrider {
namespace gtid {

/** What the body of a GTID event must be padded to, so that XA START fits. */
size_t room_for_xa_start(size_t identifier_bytes);

/** @return the event that takes its place, or nothing if it needs or has none */
std::string replacement_for(const Event &event, bool has_checksum);

/** Where a reader is in the log. */
struct Position {
  std::string file;
  uint64_t offset;
};

std::string rotate_event(const Position &position, uint32_t server_id, bool has_checksum);
std::string heartbeat_event(const Position &position, uint32_t server_id,
                            bool has_checksum);

/** A format event that does not say that the server has just started, which would make a
replica drop its temporary tables. Throws Damaged.
@param format  with its last four bytes
@param has_position  whether it counts towards the reader's position */
std::string quiet_format(const Event &format, bool has_position);

}  // namespace gtid
}  // namespace outrider
