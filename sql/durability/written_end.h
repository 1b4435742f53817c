// SPDX-License-Identifier: GPL-2.0-only
/* Where the active binary log's events end, for the features under which its length does
not say. All but limit_reader() are called under LOCK_log. */
#pragma once

#include <my_sys.h>

#include <cstdint>

namespace outrider {
namespace binlog {

/** Call for each new file while it is empty. With needed false, readers are left alone.
 */
void follow_writes(IO_CACHE *log, const char *name, bool needed);
/** For bytes that did not pass through the cache's write function. */
void note_written(uint64_t end);
uint64_t written_end();

/** Keeps a reader of the active log, and its read-ahead, within the events. Without
LOCK_log the limit may lie within a group that is being written. */
void limit_reader(IO_CACHE *reader, const char *name);

}  // namespace binlog
}  // namespace outrider
