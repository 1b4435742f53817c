// SPDX-License-Identifier: GPL-2.0-only
// What 5.7 does with text that is not the number or the date which it is compared with.
#pragma once

#include <cstddef>

class Item_bool_rowready_func2;
class THD;
struct charset_info_st;

namespace outrider {
namespace mysql5 {

/** In 5.7 that is 0 with no warning, so a strict statement goes on. */
bool is_blank_number(const charset_info_st *charset, const char *text, size_t length);

/** A strict DELETE stops where an UPDATE would. MariaDB's goes on, so that `WHERE name =
0` deletes every row whose name is no number. */
bool stops_delete(const THD *thd, unsigned warning);

/** 5.7 compares a date with a constant such as '2020-02' as text, and with one such as
1581760800 as a number. MariaDB takes both for the zero date, which every row is after.
@return whether that has raised an error */
bool compare_bad_date_as_text(THD *thd, Item_bool_rowready_func2 *comparison);

}  // namespace mysql5
}  // namespace outrider
