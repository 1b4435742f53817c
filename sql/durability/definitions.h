// SPDX-License-Identifier: GPL-2.0-only
/* Makes DDL's changes to folders durable before the statement is logged. Stock renames
and deletes a definition file with no sync. On one file system the binary log's growth
then commits the journal by accident, but not once the log is preallocated or carried. */
#pragma once

#include <my_global.h>

namespace outrider {
namespace binlog {

extern my_bool sync_definitions;
size_t definition_syncs();
/** Counts a sync if the answer is yes. */
bool wants_definition_sync();

/** For InnoDB, whose recovery cannot replay two renames of which the folder has neither.
A failure is left to the sync after the definition's rename, which follows. */
void sync_renamed_file(const char *from, const char *to);

/** Syncs a new db.opt, its folder and the data directory. @return whether that failed */
bool sync_database_options(File file, const char *path);
/** Syncs the data directory after a database's folder is removed. */
void sync_dropped_database();

}  // namespace binlog
}  // namespace outrider
