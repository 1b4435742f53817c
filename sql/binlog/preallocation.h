// SPDX-License-Identifier: GPL-2.0-only
/* binlog_preallocate. hooks.cc calls these, under LOCK_log. */
#pragma once

#include <my_sys.h>

struct st_mysql_show_var;

namespace outrider {
namespace binlog {

extern my_bool preallocate;
extern st_mysql_show_var preallocation_counters[];

/** Call with the new file still empty. @return whether it may get zeros */
bool start_padding(const char *name, bool has_checksums, ulong max_size);
/** Whether all that is written lies within zeros that are on the disk. */
bool is_over_zeros();
/** Call once the header is synced, and after each later flush. */
void note_flush(IO_CACHE *log, bool synced);
/** Flushes the log and cuts off its zeros, before it is marked as closed.
@param sync  false if the caller syncs the file before it marks it
@return whether that failed, so that the log must stay marked as in use */
bool stop_padding(IO_CACHE *log, bool sync);
void stop_zero_writer();

}  // namespace binlog
}  // namespace outrider
