// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "handler.h"
#include "log.h"
#include "mysqld.h"

#include "reset.h"

#include "log_files.h"
#include "recovery.h"
#include "scope.h"

extern ulong tc_heuristic_recover;

namespace outrider {
namespace binlog {

namespace {

const char kResetMarker[] = ".resetting";

/** They are deleted oldest first. @return whether that failed */
bool unlist_deleted_logs() {
  mysql_bin_log.lock_index();
  SCOPE_EXIT([] { mysql_bin_log.unlock_index(); });
  LOG_INFO info;
  int end = mysql_bin_log.find_log_pos(&info, nullptr, false);
  while (!end && access(info.log_file_name, F_OK))
    end = mysql_bin_log.find_next_log(&info, false);
  if (end && end != LOG_INFO_EOF) return true;
  return info.index_file_start_offset && mysql_bin_log.update_log_index(&info, false);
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
  const std::vector<std::string> logs = listed_logs();
  // A log that is marked as in use gets upstream's recovery.
  if (!logs.empty() && !access(logs.back().c_str(), F_OK) &&
      read_events(logs.back(), false, {}) != TailScan::kClosed)
    return false;
  sql_print_information("Recovering from an interrupted RESET MASTER");
  return unlist_deleted_logs() ||
         (recovers_engines && !tc_heuristic_recover && roll_back_prepared());
}

}  // namespace binlog
}  // namespace outrider
