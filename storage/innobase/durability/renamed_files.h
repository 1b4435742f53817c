// SPDX-License-Identifier: GPL-2.0-only
/* A table's file is renamed before the dictionary commits. If a checkpoint comes between
the two and then a crash, no redo names the file, and stock looks for it under the wrong
name. Opened where it is, the file is renamed back by the rollback. Both functions run
while recovery resurrects locks, under dict_sys.latch. */
#pragma once

#include "dict0types.h"

namespace outrider {
namespace durability {

/** Call before any table is loaded, with no page latched. */
void remember_names();

/** Opens the table's tablespace if another of its names holds it. */
void open_renamed_file(const dict_table_t &table);

}  // namespace durability
}  // namespace outrider
