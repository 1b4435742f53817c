// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class st_select_lex_unit;

namespace outrider {

/** Call at the end of a unit's cleanup. Acts on the outermost unit of a failed statement.

Upstream frees a recursive CTE once each query that names it has been cleaned up. A query
that the statement never got to prepare is not counted, so the CTE would be left over. */
void free_recursive_ctes(const st_select_lex_unit *unit);

}  // namespace outrider
