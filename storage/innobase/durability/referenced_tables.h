// SPDX-License-Identifier: GPL-2.0-only
#pragma once

namespace outrider {
namespace durability {

/** A table that is loaded only to be dropped gets no foreign keys, so nothing would stop
the drop. This loads it in full if another table refers to it. The caller holds
dict_sys.latch exclusively, and no page latch. */
void load_if_referenced(const char *table_name);

}  // namespace durability
}  // namespace outrider
