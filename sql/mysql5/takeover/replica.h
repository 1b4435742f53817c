// SPDX-License-Identifier: GPL-2.0-only
// A server's place in replication: its GTIDs, and the connections of a replica.
#pragma once

#include "check.h"

namespace outrider {
namespace mysql5 {

void check_replica(const Check &check);

/** Moves what MySQL kept in tables to files. Call it before the system tables change. */
void carry_replication_over(Sql &sql);

}  // namespace mysql5
}  // namespace outrider
