// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "plugin_variables.h"

#include "max_execution_time.h"

#include "mysql5/language/words.h"
#include "mysql5/mode.h"

extern "C" void thd_kill_timeout(void *thd);

// The plugin is named max_execution, which makes this max_execution_time.
static MYSQL_THDVAR_ULONG(time, PLUGIN_VAR_RQCMDARG,
                          "Stop a SELECT after this many milliseconds. 0 is no limit",
                          nullptr, nullptr, 0, 0, UINT_MAX32, 0);

/** The server runs statements before its plugins are there. */
static bool is_loaded;

static void stop_select(void *argument) {
  THD *thd = static_cast<THD *>(argument);
  const int kQueryTimeout = 3024;
  outrider::mysql5::counters.selects_timed_out++;
  thd->set_killed(KILL_TIMEOUT, kQueryTimeout,
                  "The query was stopped because it exceeded max_execution_time");
  thd->awake(KILL_TIMEOUT);
}

void outrider::mysql5::limit_select_time(THD *thd) {
  thr_timer_t &timer = thd->query_timer;
  if (thd->spcont || thd->in_sub_stmt || !timer.expired) return;
  timer.func = thd_kill_timeout;
  if (thd->lex->sql_command != SQLCOM_SELECT || !is_loaded || thd->slave_thread) return;

  ulonglong millis =
      is_57() ? hinted_milliseconds(thd->query(), thd->query() + thd->query_length()) : 0;
  if (!millis) millis = THDVAR(if_has_variables(thd), time);
  const ulonglong other_limit = thd->variables.max_statement_time;
  if (!millis || (other_limit && other_limit <= millis * 1000)) return;
  timer.func = stop_select;
  thr_timer_settime(&timer, millis * 1000);
}

template <bool loaded>
static int set_loaded(void *) {
  is_loaded = loaded;
  return 0;
}

static st_mysql_sys_var *variables[] = {MYSQL_SYSVAR(time), nullptr};
static st_mysql_daemon descriptor = {MYSQL_DAEMON_INTERFACE_VERSION};

// clang-format off
maria_declare_plugin(max_execution) {
  MYSQL_DAEMON_PLUGIN, &descriptor, "max_execution", "Outrider",
  "MySQL's max_execution_time", PLUGIN_LICENSE_GPL,
  set_loaded<true>, set_loaded<false>, 0x0100, nullptr, variables, "1.0",
  MariaDB_PLUGIN_MATURITY_STABLE
} maria_declare_plugin_end;
// clang-format on
