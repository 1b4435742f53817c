// SPDX-License-Identifier: GPL-2.0-only
/* TRUNCATE and a rebuild give the table's old file a name like #sql-ib36.ibd, commit, and
then remove it. After a crash between the last two steps stock can keep that file for
good. It takes the room of a whole table, and the next TRUNCATE needs its name. */
#pragma once

namespace outrider {
namespace durability {

/** Call once the dictionary's transactions are rolled back, and before purge starts. */
void remove_old_copies();

}  // namespace durability
}  // namespace outrider
