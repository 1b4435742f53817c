// SPDX-License-Identifier: GPL-2.0-only
/* Tools for online schema changes, such as gh-ost, lock a table, queue a RENAME TABLE
that replaces it, and unlock it. They rely on the RENAME getting the table before the
writers. But it takes its locks in the order of the names, so it may still be at another
table, for lack of CPU or because purge has that one. The writers then commit into the
table that is about to be thrown away. */
#pragma once

class THD;
struct TABLE_LIST;

namespace outrider {
namespace mysql5 {

/** If the statement replaces a table that is under LOCK TABLES ... WRITE, gets that
table's lock before those of the others. The statement's end releases it.
@param renames  each old name, followed by its new one
@return whether that failed, with an error */
bool queue_for_swapped_table(THD *thd, TABLE_LIST *renames);

}  // namespace mysql5
}  // namespace outrider
