// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class THD;
struct TABLE_LIST;

namespace outrider {
namespace mysql5 {

/** 5.7 gives the rows of a derived table in its ORDER BY, if the query that reads it has
no order of its own. Merging the table would lose that order.
@return whether the table must be materialized for it */
bool keeps_derived_order(THD *thd, TABLE_LIST *derived);

}  // namespace mysql5
}  // namespace outrider
