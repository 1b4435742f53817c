// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a power cut from tearing a page of the accounts and the server's other tables.

Aria's pages are larger than what a disk writes at once, and its recovery gives up at a
torn one. The server then does not start. So such a page is first saved in the file
outrider_aria_page, which is removed once the page is synced. Version 1 has the line
"outrider_aria_page 1 NAME OFFSET", and then the page as it was and as it is to be. */
#pragma once

#include <my_global.h>

namespace outrider {
namespace files {

/** What every disk writes at once. */
constexpr size_t kSector = 512;
/** How the names of the guarded tables start. */
constexpr char kSystemSchema[] = "./mysql/";

bool guards_system_tables();
/** The page cache also writes Aria's log. */
bool is_table_file(File file);
/** @param table  the name by which it was opened */
bool guards_pages_of(const char *table);

/** Takes the place of my_pwrite(), with flags that make success give 0. */
size_t write_guarded_page(File file, const uchar *page, size_t size, my_off_t offset,
                          myf flags);

/** Before Aria's recovery. @return true if it has failed, and has logged why */
bool restore_guarded_page();

}  // namespace files
}  // namespace outrider
