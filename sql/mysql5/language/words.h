// SPDX-License-Identifier: GPL-2.0-only
// What 5.7 reads differently in a statement's text. Includes no server header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../mode.h"

namespace outrider {
namespace mysql5 {

/** Whether a word that MariaDB reserves, and 5.7 does not, is used as a name here. The
words next to it decide, so that MariaDB's own clauses keep working. */
bool is_used_as_name(const char *statement, const char *statement_end, const char *word,
                     size_t length);

/** Comments for this release of MySQL or a later one are skipped. Upstream's scripts for
the schema sys have some for 5.7, which would fail.
@param database the current one, or null */
inline unsigned long first_skipped_version(const char *database) {
  return is_57() && !(database && !strcmp(database, "sys")) ? 50800 : 50700;
}

/** @return N of a MAX_EXECUTION_TIME(N) hint after the first SELECT, or 0 */
uint64_t hinted_milliseconds(const char *statement, const char *statement_end);

}  // namespace mysql5
}  // namespace outrider
