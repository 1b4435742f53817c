// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"

#include "error_action.h"

#include <mysqld_error.h>

#include <csignal>

namespace outrider {
namespace binlog {

ulong error_action;
bool failures_are_fatal;

void abort_server(const char *verb, int error) {
  sql_print_error(
      "Cannot %s the binary log: %s. Aborting, because %s. Correct the fault and "
      "restart; "
      "recovery will make the tables and the log agree.",
      verb, strerror(error),
      error_action == kAbortServer ? "binlog_error_action is ABORT_SERVER"
                                   : "binlog_in_redo is ON");
  // Service managers restart after a signal. The server's handler would report a bug.
  signal(SIGABRT, SIG_DFL);
  abort();
}

bool aborts_on_failure() { return error_action == kAbortServer || failures_are_fatal; }

void on_failure(const char *verb, int error) {
  if (aborts_on_failure()) abort_server(verb, error);
}

bool refuse_log_number(ulong number) {
  if (number <= MAX_LOG_UNIQUE_FN_EXT || !aborts_on_failure()) return false;
  my_printf_error(ER_NO_UNIQUE_LOGFILE, "The number of a binary log cannot exceed %d",
                  MYF(0), MAX_LOG_UNIQUE_FN_EXT);
  return true;
}

}  // namespace binlog
}  // namespace outrider
