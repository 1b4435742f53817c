// SPDX-License-Identifier: GPL-2.0-only
/* innodb_flush_method=O_DIRECT_NO_FSYNC, made safe. InnoDB runs as under O_DIRECT, and a
sync of a data file is dropped only if it provably has nothing to do. */
#pragma once

#include "os0file.h"

struct fil_node_t;
struct st_mysql_show_var;

namespace outrider {
namespace durability {

/** Set before any file is opened. */
extern bool skips_needless_syncs;
extern st_mysql_show_var sync_counters[];

void sync_data_file(const fil_node_t &node);

/** Call when the write has finished, and before InnoDB can ask for its sync. */
void note_write(int file, uint64_t offset, uint64_t length);

/** Call before the file is closed or shortened. */
void forget_file(int file);

}  // namespace durability
}  // namespace outrider
