// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"

#include "error_action.h"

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

void on_failure(const char *verb, int error) {
  if (error_action == kAbortServer || failures_are_fatal) abort_server(verb, error);
}

static int (*write_to_file)(IO_CACHE *, const uchar *, size_t);

void watch_writes(IO_CACHE *log) {
  write_to_file = log->write_function;
  log->write_function = [](IO_CACHE *cache, const uchar *bytes, size_t count) {
    const int result = write_to_file(cache, bytes, count);
    if (result) on_failure("write", errno);
    return result;
  };
}

int watch_sync(int result, bool is_binary_log) {
  if (result && is_binary_log) on_failure("sync", errno);
  return result;
}

}  // namespace binlog
}  // namespace outrider
