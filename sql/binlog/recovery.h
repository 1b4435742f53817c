// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <my_global.h>

#include <string>
#include <vector>

namespace outrider {
namespace binlog {

extern my_bool trim_torn_tail;
extern ulonglong tail_bytes_trimmed;

/** Whether the last run crashed, and is known to have synced each write. */
bool was_fully_synced();
/** Call when nothing will ask that any more. */
void end_recovery();
/** Call after each flush, with the sync_binlog that it obeyed. */
void note_sync_period(uint period);
/** Call after the log's last close. */
void end_synced_run();

/** Call before upstream's recovery reads the last log. That checks no checksum, so
it would commit a transaction whose end reached the disk without its middle.
@return whether the server must not start */
bool recover_tail();

/** Call when logs are deleted: what recovery cut from them is as secret as the rest. */
void remove_cut_bytes(const std::vector<std::string> &logs);

}  // namespace binlog
}  // namespace outrider
