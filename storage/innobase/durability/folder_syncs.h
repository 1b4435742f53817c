// SPDX-License-Identifier: GPL-2.0-only
/* Makes the names of InnoDB's files durable; see also sql/durability/file_changes.h.
Recovery repeats a table file's creation or renaming from the redo log, so that name
only has to be durable before a checkpoint discards the record. */
#pragma once

namespace outrider {
namespace durability {

/** @return whether a sync failed; the cause has been reported */
bool file_created(const char *path);
void file_removed(const char *path);
/** Does not wait for the disk inside a statement, which may hold hot mutexes. */
void file_renamed(const char *from, const char *to);

void sync_folders_before_checkpoint();

/** Call before the new log takes a write that the old one lacks. Like any failed sync
of the redo log, a failure ends the server: nobody knows which log a restart would find.
*/
void sync_renamed_redo_log(const char *path);

}  // namespace durability
}  // namespace outrider
