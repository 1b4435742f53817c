// SPDX-License-Identifier: GPL-2.0-only
/* The life of the carried file: its start, its background syncs and its retirement. */
#pragma once

#include <my_global.h>

#include <memory>

namespace outrider {
namespace carry {

class CarriedFile;

/** binlog_in_redo. A file is carried or not from its start. */
extern my_bool enabled;
size_t background_syncs();

/** Null if the active log is not carried. Any thread may call this. */
std::shared_ptr<CarriedFile> active_file();

/** Makes the data directory whole without the binary logs, until the next commit. Call
when commits have been blocked for a copy. */
void settle();
/** Call, with no lock, once the switch is off and the log is rotated. Afterwards stock
can recover a crash. */
void after_turning_off();

// These are called under LOCK_log, and not for relay logs.

/** Call once the new file's header is synced. */
void start_file(const char *name, uint64_t header_end);
/** Whether the active log is not carried because it has a file system of its own. */
bool is_on_other_volume();
/** Call before the file is closed, shortened or deleted. */
void retire_file(bool another_follows);
void sync_soon();

void stop_syncer();

}  // namespace carry
}  // namespace outrider
