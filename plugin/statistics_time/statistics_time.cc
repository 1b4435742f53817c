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

#define HIDDEN_SUM(name)                                                             \
  static MYSQL_THDVAR_ULONGLONG(name, PLUGIN_VAR_NOCMDOPT | PLUGIN_VAR_NOSYSVAR, "", \
                                nullptr, nullptr, 0, 0, ULONGLONG_MAX, 0)

// Not thread-local: the thread pool may log a statement from another thread.
HIDDEN_SUM(planning_nanos);
HIDDEN_SUM(unforeseen_waits);
HIDDEN_SUM(unforeseen_micros);
HIDDEN_SUM(foreseen_waits);
HIDDEN_SUM(foreseen_micros);
HIDDEN_SUM(last_obstacle);

/** The server runs statements before its plugins are there. */
static bool is_loaded;
static __thread bool timer_is_running;

namespace outrider {
namespace statistics_time {

static bool is_on(THD *thd) {
  return is_loaded && THDVAR(if_has_variables(thd), statistics_time);
}

static Waits waits_of(THD *thd) {
  return {{THDVAR(thd, unforeseen_waits), THDVAR(thd, foreseen_waits)},
          {THDVAR(thd, unforeseen_micros), THDVAR(thd, foreseen_micros)},
          static_cast<Obstacle>(THDVAR(thd, last_obstacle))};
}

static void add_waits(THD *thd, const Waits &more) {
  THDVAR(thd, unforeseen_waits) += more.count[Waits::kUnforeseen];
  THDVAR(thd, unforeseen_micros) += more.micros[Waits::kUnforeseen];
  THDVAR(thd, foreseen_waits) += more.count[Waits::kForeseen];
  THDVAR(thd, foreseen_micros) += more.micros[Waits::kForeseen];
  if (more.obstacle != Obstacle::kNone)
    THDVAR(thd, last_obstacle) = static_cast<ulonglong>(more.obstacle);
}

static bool logs_waits(const THD *thd) {
  return thd->variables.log_slow_verbosity & LOG_SLOW_VERBOSITY_ENGINE;
}

static void clear_waits(THD *thd) {
  THDVAR(thd, unforeseen_waits) = THDVAR(thd, unforeseen_micros) = 0;
  THDVAR(thd, foreseen_waits) = THDVAR(thd, foreseen_micros) =
      THDVAR(thd, last_obstacle) = 0;
}

void add_wait(THD *thd, Waits::Kind kind, uint64_t micros, Obstacle obstacle) {
  if (!is_loaded || !logs_waits(thd) || !if_has_variables(thd)) return;
  Waits wait{};
  wait.count[kind] = 1;
  wait.micros[kind] = micros;
  wait.obstacle = obstacle;
  add_waits(thd, wait);
}

WaitsField::WaitsField(THD *thd) : m_text() {
  const Waits waits = is_loaded ? waits_of(if_has_variables(thd)) : Waits();
  if (!waits.count[Waits::kUnforeseen] && !waits.count[Waits::kForeseen]) return;
  const bool has_obstacle = waits.obstacle != Obstacle::kNone;
  const auto millis = [&](Waits::Kind kind) {
    return static_cast<double>(waits.micros[kind]) / 1000;
  };
  snprintf(m_text, sizeof m_text,
           "  Unforeseen_waits: %llu  Unforeseen_wait_time: %.3f"
           "  Foreseen_waits: %llu  Foreseen_wait_time: %.3f%s%s",
           ulonglong{waits.count[Waits::kUnforeseen]}, millis(Waits::kUnforeseen),
           ulonglong{waits.count[Waits::kForeseen]}, millis(Waits::kForeseen),
           has_obstacle ? "  Not_prefetched: " : "",
           has_obstacle ? name_of(waits.obstacle) : "");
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
  if (!m_thd) return;
  std::swap(m_callers_sum, THDVAR(m_thd, planning_nanos));
  if (!logs_waits(m_thd)) return;
  m_callers_waits = waits_of(m_thd);
  clear_waits(m_thd);
}

NestedStatement::~NestedStatement() {
  if (!m_thd) return;
  THDVAR(m_thd, planning_nanos) += m_callers_sum;
  if (logs_waits(m_thd)) add_waits(m_thd, m_callers_waits);
}

void start_statement(THD *thd) {
  if (!is_loaded || !if_has_variables(thd)) return;
  THDVAR(thd, planning_nanos) = 0;
  // SET STATEMENT may ask for the waits of one statement alone.
  if (logs_waits(thd) || thd->handler_stats.active) clear_waits(thd);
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

static st_mysql_sys_var *variables[] = {
    MYSQL_SYSVAR(statistics_time),  MYSQL_SYSVAR(planning_nanos),
    MYSQL_SYSVAR(unforeseen_waits), MYSQL_SYSVAR(unforeseen_micros),
    MYSQL_SYSVAR(foreseen_waits),   MYSQL_SYSVAR(foreseen_micros),
    MYSQL_SYSVAR(last_obstacle),    nullptr};
static st_mysql_daemon descriptor = {MYSQL_DAEMON_INTERFACE_VERSION};

// clang-format off
maria_declare_plugin(log_slow) {
  MYSQL_DAEMON_PLUGIN, &descriptor, "log_slow", "Outrider",
  "Statistics_time in the slow query log", PLUGIN_LICENSE_GPL,
  set_loaded<true>, set_loaded<false>, 0x0100, nullptr, variables, "1.0",
  MariaDB_PLUGIN_MATURITY_STABLE
} maria_declare_plugin_end;
// clang-format on
