// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_parse.h"

#include "read_only.h"

namespace outrider {
namespace mysql5 {

my_bool super_read_only;

static thread_local bool is_unfenced;

Unfenced::Unfenced() { is_unfenced = true; }
Unfenced::~Unfenced() { is_unfenced = false; }

bool is_client_work(const THD *thd) {
  // The start and the event scheduler keep their own tables up to date.
  return mysqld_server_started && !thd->slave_thread && !is_unfenced &&
         (!thd->system_thread || thd->system_thread == SYSTEM_THREAD_EVENT_WORKER);
}

bool may_not_commit(THD *thd) { return thd->is_read_only_ctx() || is_fenced(thd); }

static bool refuse(THD *thd) {
  if (!is_fenced(thd)) return false;
  my_error(ER_OPTION_PREVENTS_STATEMENT, MYF(0), "--read-only");
  return true;
}

bool refuse_if_fenced(THD *thd) {
  // A SELECT takes these locks too, to repair a table that a crash left open.
  return sql_command_flags[thd->lex->sql_command] & CF_CHANGES_DATA && refuse(thd);
}

bool refuse_xa_if_fenced(THD *thd, MDL_request *lock) {
  const bool only_read = thd->transaction->xid_state.is_explicit_XA() &&
                         !thd->transaction->all.is_trx_read_write();
  if (only_read || !refuse(thd)) return false;
  thd->mdl_context.release_lock(lock->ticket);
  lock->ticket = nullptr;
  return true;
}

bool raise_fence(THD *thd) {
  if (super_read_only) return false;
  Global_read_lock &lock = thd->global_read_lock;
  const bool had_lock = lock.is_acquired();
  mysql_mutex_unlock(&LOCK_global_system_variables);
  const bool failed = !had_lock && (lock.lock_global_read_lock(thd) ||
                                    lock.make_global_read_lock_block_commit(thd));
  mysql_mutex_lock(&LOCK_global_system_variables);
  if (!failed) super_read_only = read_only = opt_readonly = true;
  mysql_mutex_unlock(&LOCK_global_system_variables);
  if (!had_lock && lock.is_acquired()) lock.unlock_global_read_lock(thd);
  mysql_mutex_lock(&LOCK_global_system_variables);
  return failed;
}

}  // namespace mysql5
}  // namespace outrider
