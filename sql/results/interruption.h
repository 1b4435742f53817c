// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class THD;

namespace outrider {

/** Fails the statement if KILL, a time limit or a shutdown has interrupted it.

Upstream often just stops working then, and leaves the error to the end of the statement.
That is too late once a caller has taken the missing result for NULL, false or no rows,
and has reported success. So code that gives up calls this first. LIMIT ROWS EXAMINED is
no interruption: it asks for a partial result.
@return whether the statement was interrupted */
bool fail_if_interrupted(THD *thd);

/** The same for the current thread's statement. */
void report_interruption();

}  // namespace outrider
