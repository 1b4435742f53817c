// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a second server, such as a restored backup, away from the logs of one that runs.
It would take the active log for a crashed one, and cut it. */
#pragma once

namespace outrider {
namespace binlog {

/** Call before anything of the logs is opened.
@param index_option  log_bin_index, or null
@return true if another server uses them, so that this one must not start */
bool refuse_logs_in_use(const char *index_option);

/** Call after the log's last close. */
void release_logs();

}  // namespace binlog
}  // namespace outrider
