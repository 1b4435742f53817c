// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "read_only.h"

namespace outrider {
namespace mysql5 {

my_bool super_read_only;

bool is_client_work(const THD *thd) {
  // The start and the event scheduler keep their own tables up to date.
  return mysqld_server_started && !thd->slave_thread &&
         (!thd->system_thread || thd->system_thread == SYSTEM_THREAD_EVENT_WORKER);
}

bool may_not_commit(THD *thd) { return thd->is_read_only_ctx() || is_fenced(thd); }

bool raise_fence(THD *thd) {
  Global_read_lock &lock = thd->global_read_lock;
  const bool had_lock = lock.is_acquired();
  if (!had_lock && lock.lock_global_read_lock(thd)) return true;
  const bool failed = !had_lock && lock.make_global_read_lock_block_commit(thd);
  if (!failed) super_read_only = read_only = opt_readonly = true;
  if (!had_lock) lock.unlock_global_read_lock(thd);
  return failed;
}

}  // namespace mysql5
}  // namespace outrider
