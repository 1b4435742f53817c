// SPDX-License-Identifier: GPL-2.0-only
// Part of log.cc, because the plugin API makes its variables file-local.
#include "durability/definitions.h"
#include "error_action.h"
#include "idle.h"
#include "preallocation.h"
#include "recovery.h"

/** For a switch that a file keeps from its start, so that a change begins a new one. */
static void update_and_rotate(THD *, st_mysql_sys_var *, void *variable,
                              const void *save) {
  my_bool &value = *static_cast<my_bool *>(variable);
  if (value == *static_cast<const my_bool *>(save)) return;
  value = !value;
  mysql_mutex_unlock(&LOCK_global_system_variables);
  if (mysql_bin_log.is_open()) mysql_bin_log.rotate_and_purge(true);
  outrider::binlog::report_missing_log();
  mysql_mutex_lock(&LOCK_global_system_variables);
}

static MYSQL_SYSVAR_BOOL(preallocate, outrider::binlog::preallocate, PLUGIN_VAR_OPCMDARG,
                         "Write zeros ahead in the active binary log, which makes its"
                         " syncs cheaper. Needs sync_binlog=1 and binlog_checksum=CRC32",
                         nullptr, update_and_rotate, FALSE);

static MYSQL_SYSVAR_BOOL(trim_torn_tail, outrider::binlog::trim_torn_tail,
                         PLUGIN_VAR_OPCMDARG | PLUGIN_VAR_READONLY,
                         "After a crash, verify the last binary log and cut an unfinished"
                         " write from its end",
                         nullptr, nullptr, TRUE);

static MYSQL_SYSVAR_BOOL(
    sync_definitions, outrider::binlog::sync_definitions, PLUGIN_VAR_OPCMDARG,
    "With sync_frm, also sync the other files and the folders that DDL"
    " changes, with or without a binary log",
    nullptr, nullptr, TRUE);

static const char *error_action_names[] = {"IGNORE_ERROR", "ABORT_SERVER", nullptr};
static TYPELIB error_action_typelib = {array_elements(error_action_names) - 1, "",
                                       error_action_names, nullptr};
static MYSQL_SYSVAR_ENUM(error_action, outrider::binlog::error_action,
                         PLUGIN_VAR_RQCMDARG,
                         "What to do when the binary log cannot be written, synced or"
                         " rotated. Going on can make replicas diverge",
                         nullptr, nullptr, outrider::binlog::kAbortServer,
                         &error_action_typelib);
