// SPDX-License-Identifier: GPL-2.0-only
/* A replica's look-ahead. The applier sees one event at a time, often of one row, so a
thread of its own reads the relay log ahead of it and announces the rows that it finds.

That scout takes no row lock, opens no snapshot and reports no error. It sleeps while the
applier misses no page. A row that an earlier transaction moves after it was scouted costs
a read and nothing else. */
#pragma once

class Log_event;
class Relay_log_info;
struct rpl_group_info;

namespace outrider {
namespace replica {

/** An applier, serial or parallel, is about to apply an event of its relay log. The first
row event starts its scout. */
void before_event(Log_event &event, const rpl_group_info &applier);

/** All appliers of this connection have stopped. Waits for its scout to end. */
void stop_scout(const Relay_log_info &connection);

}  // namespace replica
}  // namespace outrider
