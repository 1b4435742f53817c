// SPDX-License-Identifier: GPL-2.0-only
/* The coming keys of a nested-loop join whose outer rows are in memory: a materialized
subquery, a long IN list, or the result of a sort. */
#pragma once

struct st_join_table;

namespace outrider {

/** Whether the table's rows come from a sort's buffer, and not from its engine. */
bool reads_sorted_copies(const st_join_table &tab);

/** @return the table before this one, if its rows are in memory and taken one by one */
st_join_table *outer_in_memory(st_join_table &inner);

void announce_coming_keys(st_join_table &outer, st_join_table &inner);

/** @return whether the table's lookup keys may be computed early. An expression could
warn or fail for a row that a LIMIT would have spared. */
bool keys_have_no_side_effects(const st_join_table *tab);

}  // namespace outrider
