// SPDX-License-Identifier: GPL-2.0-only
// super_read_only: read_only for accounts with READ_ONLY ADMIN too.
#pragma once

class MDL_request;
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

/** For a statement that has got its BACKUP lock, and may have queued behind
raise_fence().
@return whether it is refused, with an error */
bool refuse_if_fenced(THD *thd);
/** The same for a step of an XA transaction. Releases the lock if it refuses. */
bool refuse_xa_if_fenced(THD *thd, MDL_request *lock);

/** Lets this thread set a replica's position, which is the step after fencing a primary.
 */
class Unfenced {
 public:
  Unfenced();
  Unfenced(const Unfenced &) = delete;
  Unfenced &operator=(const Unfenced &) = delete;
  ~Unfenced();
};

/** Waits for commits under way, and turns both on. Call it with
LOCK_global_system_variables, which it releases meanwhile. @return whether that failed */
bool raise_fence(THD *thd);

}  // namespace mysql5
}  // namespace outrider
