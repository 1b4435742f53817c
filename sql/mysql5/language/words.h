// SPDX-License-Identifier: GPL-2.0-only
// What 5.7 reads differently in a statement's text. Includes no server header.
#pragma once

#include <cstddef>
#include <cstdint>

namespace outrider {
namespace mysql5 {

/** Whether a word that MariaDB reserves, and 5.7 does not, is used as a name here. The
words next to it decide, so that MariaDB's own clauses keep working. */
bool is_used_as_name(const char *statement, const char *statement_end, const char *word,
                     size_t length);

/** @return N of a MAX_EXECUTION_TIME(N) hint after the first SELECT, or 0 */
uint64_t hinted_milliseconds(const char *statement, const char *statement_end);

}  // namespace mysql5
}  // namespace outrider
