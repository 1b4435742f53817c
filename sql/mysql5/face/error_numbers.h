// SPDX-License-Identifier: GPL-2.0-only
// Programs and routines tell errors apart by number, so those are 5.7's. The texts stay.
#pragma once

class THD;

namespace outrider {
namespace mysql5 {

/** Call it once the server's own handlers, which know MariaDB's numbers, have passed. */
void renumber(const THD *thd, const char *message, unsigned *number,
              const char **sqlstate);

/** For DROP VIEW. @return whether it has reported the missing views */
bool report_missing_views(const char *names, bool is_table, bool is_error,
                          bool has_dropped_some);

/** For a replica, whose primary may number that error in the other way. */
bool are_both_missing_views(int one, int other);

}  // namespace mysql5
}  // namespace outrider
