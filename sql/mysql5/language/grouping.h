// SPDX-License-Identifier: GPL-2.0-only
/* 5.7's ONLY_FULL_GROUP_BY accepts a column that the grouped ones determine, by unique
keys and equalities. Stock's accepts only the grouped columns themselves. In doubt we
accept, which gives what the query gives without that mode. */
#pragma once

class Item;
class JOIN;
struct st_order;

namespace outrider {
namespace mysql5 {

/** In 5.7 mode: whether a column has one value in each group. */
bool is_determined(JOIN *join, st_order *group, Item *column);

/** The same for every plain column that is selected beside an aggregate with no GROUP BY.
 */
bool are_all_determined(JOIN *join);

}  // namespace mysql5
}  // namespace outrider
