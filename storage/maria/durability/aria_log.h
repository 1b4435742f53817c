// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a power cut from tearing Aria's log records about the server's own tables.

Aria appends to its log by writing the last page again, and its records have no checksum.
If a cut keeps a record's start and loses its end, recovery puts the page's filler into
the table as data. But recovery stops at filler where a record would start. So the first
new byte is written only once the others are synced.

Aria's C code includes this file. Its tools run with no guard. */
#pragma once

#include <my_global.h>

struct outrider_aria_log_guard {
  /** Before a record is logged.
  @param table  the name by which it was opened, or null for a checkpoint or DDL
  @return whether the record is guarded; if so, end_record() must follow */
  my_bool (*begin_record)(const char *table);
  /** @param horizon  an address of the log at or after the record's end */
  void (*end_record)(ulonglong horizon);
  /** Takes the place of my_pwrite(), with flags that make success give 0.
  @param address  the log's number, and in the lower 32 bits the offset in its file */
  size_t (*write)(File file, const uchar *bytes, size_t size, ulonglong address,
                  myf flags);
};

C_MODE_START
/** Null unless the server has set it to the next one. */
extern const struct outrider_aria_log_guard *translog_guard;
extern const struct outrider_aria_log_guard outrider_guard_of_aria_log;

/** Before the log is opened: removes half a page from its end. Aria would go on in a new
file, and then delete that file together with the unfinished record.
@return true if it has failed, and has logged why */
my_bool outrider_trim_aria_log(const char *folder, uint32 last_number);
C_MODE_END
