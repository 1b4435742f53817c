// SPDX-License-Identifier: GPL-2.0-only
#pragma once

struct TABLE;

namespace outrider {

/** @return whether the statement will read the ranges of this index, in the same way,
however many rows they are said to hold, and nobody is shown the estimate */
bool dives_are_needless(const TABLE &table, unsigned keyno);

}  // namespace outrider
