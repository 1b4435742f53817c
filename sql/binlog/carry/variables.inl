// SPDX-License-Identifier: GPL-2.0-only
// Part of log.cc, because the plugin API makes its variables file-local.
#include "active_file.h"
#include "replay.h"

static void update_in_redo(THD *thd, st_mysql_sys_var *name, void *variable,
                           const void *save) {
  update_and_rotate(thd, name, variable, save);
  if (outrider::carry::enabled) return;
  mysql_mutex_unlock(&LOCK_global_system_variables);
  outrider::carry::after_turning_off();
  mysql_mutex_lock(&LOCK_global_system_variables);
}

static MYSQL_SYSVAR_BOOL(
    in_redo, outrider::carry::enabled, PLUGIN_VAR_OPCMDARG,
    "Make a commit's binary log events durable in InnoDB's redo log,"
    " with one sync for both. Only Outrider can then recover a crash",
    nullptr, update_in_redo, FALSE);

static MYSQL_SYSVAR_BOOL(in_redo_discard, outrider::carry::discard,
                         PLUGIN_VAR_OPCMDARG | PLUGIN_VAR_READONLY,
                         "Start even if the binary log's tail cannot be restored from the"
                         " redo log. This can lose acknowledged commits",
                         nullptr, nullptr, FALSE);
