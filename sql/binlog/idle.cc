// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"

#include "idle.h"

#include <mutex>
#include <set>
#include <string>

#include "binlog/carry/active_file.h"
#include "preallocation.h"

namespace outrider {

void report_idle(const char *variable, const char *reason) {
  static std::mutex mutex;
  // Bounded, because the reasons are literals and the system's error messages.
  static std::set<std::string> said;
  const std::lock_guard<std::mutex> lock(mutex);
  const auto line = said.insert(std::string(variable) + " is idle: " + reason);
  if (line.second) sql_print_information("%s", line.first->c_str());
}

void binlog::report_missing_log() {
  if (opt_bin_log || opt_bootstrap) return;
  if (preallocate) report_idle("binlog_preallocate", "log_bin is off");
  if (carry::enabled) report_idle("binlog_in_redo", "log_bin is off");
}

}  // namespace outrider
