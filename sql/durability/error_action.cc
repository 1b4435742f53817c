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

static int (*write_to_file)(IO_CACHE *, const uchar *, size_t);

static int write_or_abort(IO_CACHE *log, const uchar *bytes, size_t count) {
  if (!aborts_on_failure()) return write_to_file(log, bytes, count);
  const myf flags = log->myflags;
  log->myflags &= ~myf{MY_WME | MY_WAIT_IF_FULL};
  for (SpaceWait wait; write_to_file(log, bytes, count);) {
    const int error = my_errno;
    if (!wait.outlasts(error)) abort_server("write", error);
    // The cache has not advanced, but the file's position may have.
    log->seek_not_done = 1;
    log->error = 0;
  }
  log->myflags = flags;
  return 0;
}

void watch_writes(IO_CACHE *log) {
  write_to_file = log->write_function;
  log->write_function = write_or_abort;
}

int watch_sync(int result, bool is_binary_log) {
  if (result && is_binary_log) on_failure("sync", errno);
  return result;
}

}  // namespace binlog
}  // namespace outrider
