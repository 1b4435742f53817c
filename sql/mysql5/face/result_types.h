// SPDX-License-Identifier: GPL-2.0-only
/* In 5.7 a computed integer is a BIGINT, and Java's drivers make a Long of it. MariaDB
says INT if it fits, and a cast to Long then fails. In the result of a prepared statement
the type decides how a row is sent, so the choice is made once, for both. */
#pragma once

class Item;
class Send_field;
class THD;
template <typename T>
class List;

namespace outrider {
namespace mysql5 {

/** Call it before each result is described.
@return whether this server widens any integers */
bool remember_widths(List<Item> &columns);

bool is_widened(const THD *thd, unsigned place);

void widen_integer(const THD *thd, unsigned place, Send_field *description);

}  // namespace mysql5
}  // namespace outrider
