// SPDX-License-Identifier: GPL-2.0-only
// Part of log.cc, because the binlog caches and the queue's entries are private to it.
#include "binlog/hooks.h"
#include "group.h"
#include "mysql5/gtid/mode.h"
#include "upstream_server.h"

namespace outrider {
namespace carry {

uint64_t cached_bytes(THD *thd) {
  // Not thd_get_ha_data(), which is only for our own session. The others wait for us.
  auto *caches =
      static_cast<binlog_cache_mngr *>(thd->ha_data[upstream::binlog()->slot].ha_ptr);
  // The GTID and XID events are not in the cache.
  const uint64_t frame_bytes = gtid::is_on() ? 256 : 128;
  return frame_bytes + (caches ? caches->trx_cache.get_byte_position() : 0);
}

}  // namespace carry

template <class Entry>
void binlog::writing_queue(MYSQL_BIN_LOG &log, const Entry *entry) {
  using namespace carry;
  Fallback fallback = kNone;
  uint64_t bytes = 0;
  size_t commits = 0;
  for (; entry && fallback == kNone; entry = entry->next, commits++) {
    fallback = fallback_of_transaction(entry->thd);
    bytes += cached_bytes(entry->thd);
    if (fallback == kNone &&
        (entry->end_event->get_type_code() != XID_EVENT || entry->incident_event ||
         (entry->using_stmt_cache && !entry->cache_mngr->stmt_cache.empty())))
      fallback = kEngine;
  }
  begin_group(log.get_log_file(), fallback, bytes, commits);
}

}  // namespace outrider
