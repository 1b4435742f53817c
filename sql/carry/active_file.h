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

// These are called under LOCK_log, and not for relay logs.

/** Call once the new file's header is synced. */
void start_file(const char *name, uint64_t header_end);
/** Call before the file is closed, shortened or deleted. */
void retire_file(bool another_follows);
void sync_soon();

void stop_syncer();

}  // namespace carry
}  // namespace outrider
