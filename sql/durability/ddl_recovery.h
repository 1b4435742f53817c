// SPDX-License-Identifier: GPL-2.0-only
/* Tells the engines that a DROP or RENAME comes from the recovery of ddl_recovery.log,
and so may repeat a step that was interrupted. No other thread runs DDL at that time. */
#pragma once

namespace outrider {
namespace ddl {

extern bool is_recovering;

/** The name being dropped was a table's, so a file of that name is its remains. */
extern bool owns_dropped_name;
/** The same for the new name of a table that is being renamed. */
extern bool owns_new_name;

/** @return the one of two paths that has a file with this extension, or else the first */
const char *path_with(const char *extension, const char *first, const char *second);

}  // namespace ddl
}  // namespace outrider
