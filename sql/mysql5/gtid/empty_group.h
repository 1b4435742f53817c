// SPDX-License-Identifier: GPL-2.0-only
/* A claimed GTID is logged exactly once, even if its transaction has nothing to log. Both
functions return true if they fail, and then the session has an error. */
#pragma once

class THD;

namespace outrider {
namespace gtid {

/** Call it before a transaction commits, so that its rows and its GTID share that commit.
In log.cc, which alone knows the caches. */
bool fill_if_empty(THD *thd);

/** Outside a transaction. */
bool log_empty_group(THD *thd);

}  // namespace gtid
}  // namespace outrider
