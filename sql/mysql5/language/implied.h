// SPDX-License-Identifier: GPL-2.0-only
/* Conditions that let an index serve a WHERE clause, as it does in 5.7. They follow from
the clause and are added to it, so the clause itself still decides which rows match. */
#pragma once

class Item;
class THD;
class st_select_lex;

namespace outrider {
namespace mysql5 {

/** From LOWER(mail) = 'm' follows the same of an indexed column that is generated as
LOWER(mail). In a statement that changes one table, a = 1 follows from (a, b) = (1, 2).
@return the clause for this execution */
Item *with_implied_conditions(THD *thd, st_select_lex *select, Item *where,
                              bool splits_rows);

}  // namespace mysql5
}  // namespace outrider
