// SPDX-License-Identifier: GPL-2.0-only
// super_read_only: read_only for accounts with READ_ONLY ADMIN too.
#pragma once

class THD;

namespace outrider {
namespace mysql5 {

/** Implies read_only. Changes only under the global read lock, as that does. */
extern char super_read_only;

bool is_client_work(const THD *thd);

/** Whether this thread may not write, whatever its privileges. */
inline bool is_fenced(const THD *thd) { return super_read_only && is_client_work(thd); }

/** THD::is_read_only_ctx(), with the fence. */
bool may_not_commit(THD *thd);

/** Waits for commits under way, and turns both on. @return whether that failed */
bool raise_fence(THD *thd);

}  // namespace mysql5
}  // namespace outrider
