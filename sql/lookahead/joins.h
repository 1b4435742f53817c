// SPDX-License-Identifier: GPL-2.0-only
#pragma once

struct st_join_table;

namespace outrider {

/** @return whether the table's lookup keys may be computed early. An expression could
warn or fail for a row that a LIMIT would have spared. */
bool keys_have_no_side_effects(const st_join_table *tab);

}  // namespace outrider
