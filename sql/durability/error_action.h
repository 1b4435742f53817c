// SPDX-License-Identifier: GPL-2.0-only
/* binlog_error_action. A transaction that is rolled back after a failed write or sync
can still be in the log, and reach replicas. Only crash recovery, which commits exactly
what the log holds, makes the two agree again. */
#pragma once

#include <my_sys.h>

namespace outrider {
namespace binlog {

enum ErrorAction : ulong { kIgnoreError, kAbortServer };
extern ulong error_action;
/** Overrides it while the log holds commits that cannot be rolled back. Under LOCK_log.
 */
extern bool failures_are_fatal;

/** @param verb  as in "cannot VERB the binary log" */
[[noreturn]] void abort_server(const char *verb, int error);

/** Does not return under ABORT_SERVER. */
void on_failure(const char *verb, int error);

/** Reports each failed write of this cache to on_failure(). */
void watch_writes(IO_CACHE *log);

/** Reports a failed sync to on_failure(). @return result */
int watch_sync(int result, bool is_binary_log);

}  // namespace binlog
}  // namespace outrider
