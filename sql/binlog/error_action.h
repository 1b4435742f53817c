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

bool aborts_on_failure();
/** Does not return if aborts_on_failure(). */
void on_failure(const char *verb, int error);

/** Sets the client's error if RESET MASTER would delete the logs and then fail for want
of a name. @return whether it would */
bool refuse_log_number(ulong number);

}  // namespace binlog
}  // namespace outrider
