// SPDX-License-Identifier: GPL-2.0-only
/* What we add to a replica's connection, and the keys that our GTID events carry.

With gtid_mode=ON, the domain of an event in the relay log stands for a UUID. That holds
for one run of the server, so each start discards the relay logs. Without GTIDs, the
domain names the connection, and the number is the primary's file and position. Upstream
commits it to mysql.gtid_slave_pos with the transaction's rows.

master.info says MASTER_AUTO_POSITION in its line 23, as MySQL's does. It also gets the
key "outrider_position_v1=STALE_ROW IS_RUNNING", which stock passes by. */
#pragma once

#include <atomic>
#include <string>

#include "mysql5/gtid/format/set.h"

class Master_info;

namespace outrider {
namespace gtid {

/** Changed under the connection's data_lock, or while none of its threads runs. */
struct Source {
  bool auto_position = false;
  std::string uuid;
  Set retrieved;

  /** Whether the I/O thread translates what it is receiving. */
  bool is_translated = false;
  /** Whether its position is known to be between two groups. */
  bool is_between_groups = false;
  /** Whether the relay log ends inside a group, after a failed write. */
  bool is_torn = false;
  /** The row of mysql.gtid_slave_pos that is older than the last CHANGE MASTER. */
  uint64_t stale_row = 0;
  /** Whether a start must not trust the relay logs and relay-log.info. */
  bool is_running = false;

  /** While the I/O thread relays a group, where that ends in the primary's log. */
  uint32_t group_end = 0;
  /** Takes the place of the skip counter, with which a transaction could be lost. */
  std::atomic<bool> skips_incident{false};
};

uint32_t domain_of(const Uuid &uuid, const Master_info &connection);
/** @return false for a domain that this run of the server did not give out */
bool find_origin(uint32_t domain, Uuid *origin);
/** Whether two connections have brought the transactions of one server. */
bool connections_overlap();

uint32_t position_domain(const Master_info &connection);
/** @return 0 if it does not fit */
uint64_t position_number(const char *file, uint64_t offset);

/** CHANGE MASTER or RESET SLAVE gives the connection a new position. */
void start_afresh(Master_info *connection);

}  // namespace gtid
}  // namespace outrider
