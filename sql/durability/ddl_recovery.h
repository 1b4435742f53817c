// SPDX-License-Identifier: GPL-2.0-only
/* For the recovery of ddl_recovery.log. The flags tell the engines that a DROP or RENAME
may repeat a step that was interrupted. No other thread runs DDL at that time. */
#pragma once

#include <string>

namespace outrider {
namespace ddl {

/** The log was there at the start, and a clean shutdown removes it. */
extern bool follows_crash;
extern bool is_recovering;

/** The name being dropped was a table's, so a file of that name is its remains. */
extern bool owns_dropped_name;
/** The same for the new name of a table that is being renamed. */
extern bool owns_new_name;

/** @return the one of two paths that has a file with this extension, or else the first */
const char *path_with(const char *extension, const char *first, const char *second);

/** Both paths have no extension. @return the table's own path if its .par is unreadable
 */
std::string first_partition(const char *table);

/** Lets a .par follow its .frm, unless it has done so.
@param from  has no extension */
void move_partition_list(const char *from, const char *definition);

}  // namespace ddl
}  // namespace outrider
