// SPDX-License-Identifier: GPL-2.0-only
/* Recovery from a crash within RESET MASTER, which leaves no log that asks for it. */
#pragma once

namespace outrider {
namespace binlog {

/** Call before RESET MASTER closes the log, and when the new one is listed. */
void note_reset(bool in_progress);

/** Call before the binary log's own recovery. Unlists the logs that were deleted, and
rolls back the commits that were waiting for the new one. @return whether that failed */
bool recover_reset(bool recovers_engines);

}  // namespace binlog
}  // namespace outrider
