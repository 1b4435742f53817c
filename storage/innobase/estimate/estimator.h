// SPDX-License-Identifier: GPL-2.0-only
/* The number of rows in a range, for the optimizer.

  Leaves spanned  Method                                       Leaves read
  1 to 3          upstream's exact count                       all
  4 to 10         both ends exactly, the rest as the middle    3; all if those differ
  more            leaves times density, calibrated             0; 3 for a sampled density

Which pages are read never depends on which are cached, so neither does the result. */
#pragma once

#include "univ.i"
#include "my_base.h"
#include "buf0types.h"
#include "dict0types.h"
#include "rem0types.h"

class THD;
struct btr_pos_t;
struct st_mysql_show_var;
struct TABLE;

namespace outrider {
namespace estimate {

/** Stands in for btr_estimate_n_rows_in_range(), and sets the page ids as that does.
@param table_rows  the handler's row count, which is raised if the range disproves it
                   and the optimizer is able to take the correction */
ha_rows rows_in_range(THD *thd, dict_index_t &index, btr_pos_t &start, btr_pos_t &end,
                      ha_rows &table_rows);

/** On a slow disk, lets upstream's descent read a range's three leaves together. A survey
would cost a short query a tenth of its time.
@param first, last  the pointers to the outer two, in latched pages
@return false if a page is damaged */
bool request_three_leaves(const dict_index_t &index, const rec_t *first,
                          const rec_t *last);

/** @return whether no estimate for this index can change the statement's plan */
bool skips_dive(THD *thd, const TABLE &table, unsigned keyno);

/** To be called for each page that an estimate uses. */
void count_page(const buf_block_t *block);

/** The session's innodb_range_estimator and innodb_skip_needless_dives. */
bool uses_nodes(THD *thd);
bool may_skip_dives(THD *thd);

/** The Innodb_range_% status variables. */
extern st_mysql_show_var status_variables[];

}  // namespace estimate
}  // namespace outrider
