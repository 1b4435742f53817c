// SPDX-License-Identifier: GPL-2.0-only
#include "partitions.h"

#include "my_json_writer.h"
#include "sql_parse.h"

#include <atomic>

#include "../plugin/statistics_time/statistics_time.h"
#include "wait_totals.h"

namespace outrider {

namespace {

__thread Work declared_work = Work::kKinds;

struct Totals {
  std::atomic<size_t> count[Waits::kKinds];
  std::atomic<size_t> micros[Waits::kKinds];
};

Totals totals[static_cast<size_t>(Work::kKinds)];

Work work_of(const THD *thd) {
  if (declared_work != Work::kKinds) return declared_work;
  if (!thd || thd->system_thread == SYSTEM_THREAD_GENERIC) return Work::kOther;
  if (thd->slave_thread) return Work::kReplica;
  const enum_sql_command command = thd->lex->sql_command;
  if (sql_command_flags[command] & (CF_AUTO_COMMIT_TRANS | CF_ADMIN_COMMAND))
    return Work::kOther;
  return is_update_query(command) ? Work::kWrite : Work::kQuery;
}

/** A table's partitions share their statistics, and the first one keeps their waits. */
Waits *waits_of(handler &file) {
  handler *first = Partitions(file).first();
  return first ? &prefetch_engine->waits(*first) : nullptr;
}

Waits *waits_of(const THD &thd, const ha_handler_stats &statistics) {
  for (const TABLE *table = thd.open_tables; table; table = table->next)
    if (table->file->handler_stats == &statistics) return waits_of(*table->file);
  return nullptr;
}

template <Work work>
struct Shown {
  static st_mysql_show_var variables[];
};

template <Work work>
st_mysql_show_var Shown<work>::variables[] = {
    {"foreseen", &totals[size_t(work)].count[Waits::kForeseen], SHOW_SIZE_T},
    {"foreseen_usec", &totals[size_t(work)].micros[Waits::kForeseen], SHOW_SIZE_T},
    {"unforeseen", &totals[size_t(work)].count[Waits::kUnforeseen], SHOW_SIZE_T},
    {"unforeseen_usec", &totals[size_t(work)].micros[Waits::kUnforeseen], SHOW_SIZE_T},
    {nullptr, nullptr, SHOW_UNDEF}};

}  // namespace

st_mysql_show_var wait_status_variables[] = {
    {"other", Shown<Work::kOther>::variables, SHOW_ARRAY},
    {"purge", Shown<Work::kPurge>::variables, SHOW_ARRAY},
    {"query", Shown<Work::kQuery>::variables, SHOW_ARRAY},
    {"replica", Shown<Work::kReplica>::variables, SHOW_ARRAY},
    {"rollback", Shown<Work::kRollback>::variables, SHOW_ARRAY},
    {"write", Shown<Work::kWrite>::variables, SHOW_ARRAY},
    {nullptr, nullptr, SHOW_UNDEF}};

const char *name_of(Obstacle obstacle) {
  static const char *const names[] = {"none",           "switched_off", "key_expression",
                                      "key_conversion", "partitions",   "join_buffer",
                                      "outer_rows",     "unused_pages", "evicted",
                                      "other_sessions"};
  static_assert(array_elements(names) == size_t(Obstacle::kOtherSessions) + 1,
                "one for each");
  return names[static_cast<size_t>(obstacle)];
}

WorkScope::WorkScope(Work work) : m_enclosing(declared_work) { declared_work = work; }
WorkScope::~WorkScope() { declared_work = m_enclosing; }

void count_wait(Waits::Kind kind, uint64_t micros, const ha_handler_stats *statistics) {
  THD *thd = current_thd;
  Totals &total = totals[static_cast<size_t>(work_of(thd))];
  total.count[kind].fetch_add(1, std::memory_order_relaxed);
  total.micros[kind].fetch_add(micros, std::memory_order_relaxed);
  if (!thd || !thd->handler_stats.active) return;

  Obstacle obstacle = Obstacle::kNone;
  if (Waits *table = statistics ? waits_of(*thd, *statistics) : nullptr) {
    table->count[kind]++;
    table->micros[kind] += micros;
    if (!prefetch_engine->enabled(thd)) table->obstacle = Obstacle::kSwitchedOff;
    if (kind == Waits::kUnforeseen) obstacle = table->obstacle;
  }
  statistics_time::add_wait(thd, kind, micros, obstacle);
}

size_t unforeseen_waits(Work work) {
  return totals[static_cast<size_t>(work)].count[Waits::kUnforeseen].load(
      std::memory_order_relaxed);
}

void print_waits(handler &file, Json_writer &writer) {
  const Waits *waits = waits_of(file);
  if (!waits) return;
  const auto print = [&](Waits::Kind kind, const char *count, const char *time) {
    if (!waits->count[kind]) return;
    writer.add_member(count).add_ull(waits->count[kind]);
    writer.add_member(time).add_double(static_cast<double>(waits->micros[kind]) / 1000);
  };
  print(Waits::kUnforeseen, "unforeseen_waits", "unforeseen_wait_time_ms");
  print(Waits::kForeseen, "foreseen_waits", "foreseen_wait_time_ms");
  if (waits->count[Waits::kUnforeseen] && waits->obstacle != Obstacle::kNone)
    writer.add_member("not_prefetched").add_str(name_of(waits->obstacle));
}

}  // namespace outrider
