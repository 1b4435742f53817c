// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "plugin_variables.h"

#include "statistics_time.h"

#include <algorithm>
#include <cstdio>

// The plugin is named log_slow, which makes this log_slow_statistics_time.
static MYSQL_THDVAR_BOOL(statistics_time, PLUGIN_VAR_OPCMDARG,
                         "End the slow log's Query_time line with Statistics_time, the"
                         " seconds spent on estimates and on choosing the plan",
                         nullptr, nullptr, FALSE);

// Not thread-local: the thread pool may log a statement from another thread.
static MYSQL_THDVAR_ULONGLONG(planning_nanos, PLUGIN_VAR_NOCMDOPT | PLUGIN_VAR_NOSYSVAR,
                              "", nullptr, nullptr, 0, 0, ULONGLONG_MAX, 0);

/** The server runs statements before its plugins are there. */
static bool is_loaded;
static __thread bool timer_is_running;

namespace outrider {
namespace statistics_time {

static bool is_on(THD *thd) {
  return is_loaded && THDVAR(if_has_variables(thd), statistics_time);
}

Timer::Timer(THD *thd) {
  if (timer_is_running || !is_on(thd)) return;
  timer_is_running = true;
  m_thd = thd;
  m_start = my_interval_timer();
}

Timer::~Timer() {
  if (!m_thd) return;
  timer_is_running = false;
  THDVAR(m_thd, planning_nanos) += my_interval_timer() - m_start;
}

NestedStatement::NestedStatement(THD *thd)
    : m_thd(is_loaded ? if_has_variables(thd) : nullptr) {
  if (m_thd) std::swap(m_callers_sum, THDVAR(m_thd, planning_nanos));
}

NestedStatement::~NestedStatement() {
  if (m_thd) THDVAR(m_thd, planning_nanos) += m_callers_sum;
}

void start_statement(THD *thd) {
  if (is_loaded && if_has_variables(thd)) THDVAR(thd, planning_nanos) = 0;
}

LogField::LogField(THD *thd, ulonglong query_micros) : m_text() {
  if (!is_on(thd)) return;
  // The two times are rounded apart, and some statements restart the query's clock.
  const ulonglong micros = std::min(THDVAR(thd, planning_nanos) / 1000, query_micros);
  snprintf(m_text, sizeof m_text, "  Statistics_time: %llu.%06llu", micros / 1000000,
           micros % 1000000);
}

}  // namespace statistics_time
}  // namespace outrider

template <bool loaded>
static int set_loaded(void *) {
  is_loaded = loaded;
  return 0;
}

static st_mysql_sys_var *variables[] = {MYSQL_SYSVAR(statistics_time),
                                        MYSQL_SYSVAR(planning_nanos), nullptr};
static st_mysql_daemon descriptor = {MYSQL_DAEMON_INTERFACE_VERSION};

// clang-format off
maria_declare_plugin(log_slow) {
  MYSQL_DAEMON_PLUGIN, &descriptor, "log_slow", "Outrider",
  "Statistics_time in the slow query log", PLUGIN_LICENSE_GPL,
  set_loaded<true>, set_loaded<false>, 0x0100, nullptr, variables, "1.0",
  MariaDB_PLUGIN_MATURITY_STABLE
} maria_declare_plugin_end;
// clang-format on
