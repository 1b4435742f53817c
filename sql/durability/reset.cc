// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "handler.h"
#include "log.h"
#include "mysqld.h"

#include "reset.h"

#include "log_files.h"
#include "recovery.h"

extern ulong tc_heuristic_recover;

namespace outrider {
namespace binlog {

namespace {

const char kResetMarker[] = ".resetting";

bool empty_index() {
  IO_CACHE *index = mysql_bin_log.get_index_file();
  return my_chsize(index->file, 0, '\n', MYF(MY_WME)) ||
         my_sync(index->file, MYF(MY_WME)) ||
         reinit_io_cache(index, READ_CACHE, 0, false, true);
}

/** RESET MASTER has waited until all logged commits were durable in the engines, so what
is prepared now was never logged. XA transactions of users stay prepared. */
bool roll_back_prepared() {
  HASH none_logged;
  my_hash_clear(&none_logged);
  return ha_recover(&none_logged);
}

}  // namespace

void note_reset(bool in_progress) {
  if (!in_progress)
    remove_marker(kResetMarker);
  else if (trim_torn_tail)
    create_marker(kResetMarker);
}

bool recover_reset(bool recovers_engines) {
  if (!has_marker(kResetMarker)) return false;
  // They are deleted oldest first, and only the newest is needed to start.
  const std::vector<std::string> logs = listed_logs();
  const bool has_log = !logs.empty() && !access(logs.back().c_str(), F_OK);
  if (has_log && read_events(logs.back(), false, {}) != Survey::kClosed) return false;
  sql_print_information("Recovering from an interrupted RESET MASTER");
  return (!has_log && empty_index()) ||
         (recovers_engines && !tc_heuristic_recover && roll_back_prepared());
}

}  // namespace binlog
}  // namespace outrider
