// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log.h"
#include "set_var.h"
#include "sys_vars_shared.h"

#include "identity.h"

#include <string>

#include "binlog/carry/active_file.h"
#include "binlog/carry/redo.h"
#include "mysql5/gtid/mode.h"
#include "mysql5/mode.h"

namespace outrider {
namespace release {

namespace {

/** A test holds it equal to the one that the packages get. */
char revision[] = "3";
char upstream_release[sizeof MYSQL_SERVER_VERSION];

/** A global variable's value. Empty if its plugin is not loaded. */
std::string setting(const char *name) {
  mysql_prlock_rdlock(&LOCK_system_variables_hash);
  sys_var *variable = intern_find_sys_var(name, strlen(name));
  mysql_prlock_unlock(&LOCK_system_variables_hash);
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer;
  const String *value =
      variable ? variable->val_str(&buffer, nullptr, OPT_GLOBAL, &null_clex_str)
               : nullptr;
  return value ? std::string(value->ptr(), value->length()) : "";
}

/** Each of these returns why a feature is idle, or nothing. */
std::string unless_on(const char *name, const char *off = "OFF") {
  const std::string value = setting(name);
  if (value.empty()) return "InnoDB is off";
  return value == off ? std::string(name) + " is " + off : "";
}

std::string unless_logs_are_synced(const char *name) {
  std::string reason = unless_on(name);
  if (!reason.empty()) return reason;
  if (!mysql_bin_log.is_open()) return "there is no binary log";
  return sync_binlog_period == 1 ? "" : "sync_binlog is not 1";
}

std::string unless_carrying() {
  std::string reason = unless_logs_are_synced("binlog_in_redo");
  if (!reason.empty()) return reason;
  if (WSREP_ON) return "this is a Galera node";
  if (!carry::redo_log) return "InnoDB is off or read-only";
  if (carry::is_on_other_volume())
    return "the binary log is not on the redo log's file system";
  if (!carry::active_file()) return "of the fault that is reported above";
  return carry::redo_log->is_durable() ? ""
                                       : "commits do not sync the redo log to a disk";
}

void report(const char *feature, const std::string &why_idle) {
  if (why_idle.empty())
    sql_print_information("Outrider: %s is active", feature);
  else
    sql_print_information("Outrider: %s is not active, because %s", feature,
                          why_idle.c_str());
}

}  // namespace

st_mysql_show_var status_variables[] = {{"revision", revision, SHOW_CHAR},
                                        {"upstream_release", upstream_release, SHOW_CHAR},
                                        {nullptr, nullptr, SHOW_UNDEF}};

void report_features() {
  strmake(upstream_release, MYSQL_SERVER_VERSION, strcspn(MYSQL_SERVER_VERSION, "-"));
  sql_print_information("Outrider: revision %s, on MariaDB %s", revision,
                        upstream_release);
  report("prefetch", unless_on("innodb_prefetch_pages", "0"));
  report("planning from node pages", setting("innodb_range_estimator") == "nodes"
                                         ? ""
                                         : "innodb_range_estimator is not nodes");
  report("skipping needless dives", unless_on("innodb_skip_needless_dives"));
  report("one sync a commit", unless_carrying());
  report("preallocation of the binary log", unless_logs_are_synced("binlog_preallocate"));
  report("filling a new redo log with zeros", unless_on("innodb_log_file_zero_fill"));
  report("syncing of definitions",
         opt_sync_frm ? unless_on("binlog_sync_definitions") : "sync_frm is OFF");
  report("5.7 mode", mysql5::is_57() ? ""
                     : mysql5::accepts_syntax()
                         ? "the data directory did not come from MySQL"
                         : "mysql_compat is OFF");
  report("logging of MySQL's GTIDs", gtid::is_on()     ? ""
                                     : mysql5::is_57() ? "gtid_mode is OFF"
                                                       : "it needs 5.7 mode");
}

}  // namespace release
}  // namespace outrider
