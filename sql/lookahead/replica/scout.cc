// SPDX-License-Identifier: GPL-2.0-only
#include "excursion.h"

#include "rpl_mi.h"
#include "rpl_rli.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "lookahead/wait_totals.h"
#include "scout.h"
#include "silence.h"

THD *create_background_thd();
void destroy_background_thd(THD *thd);
void *thd_attach_thd(THD *thd);
void thd_detach_thd(void *thread_state);

namespace outrider {
namespace replica {

ChangesEngine *changes_engine;

namespace {

using Clock = std::chrono::steady_clock;
/** While pages are on their way, and while the applier finds its pages cached. */
constexpr std::chrono::microseconds kBusyPause{250}, kIdlePause{5000};
/** An applier that stands still for so long is caught up, delayed or locked out. */
constexpr std::chrono::milliseconds kStandstill{250};

class Scout {
 public:
  Scout(Rpl_filter &filter, const char *relay_file)
      : m_filter(filter), m_names(relay_file), m_thread(&Scout::run, this) {}
  Scout(const Scout &) = delete;
  Scout &operator=(const Scout &) = delete;

  ~Scout() {
    {
      const std::lock_guard<std::mutex> lock(m_mutex);
      m_is_stopped = true;
    }
    m_wake.notify_one();
    m_thread.join();
  }

  /** Parallel appliers report out of order, and the furthest counts. */
  void on_event(Position statement, Position end) {
    const std::lock_guard<std::mutex> lock(m_mutex);
    m_progress.applied = std::max(m_progress.applied, end);
    m_progress.statement = statement;
    if (m_is_asleep) m_wake.notify_one();
  }

 private:
  struct Progress {
    /** The start of an event that comes before the table maps of the one being applied.
     */
    Position statement = 0;
    /** The end of that one. */
    Position applied = 0;
  };

  /** @return false if the scout is to end */
  bool pause(std::chrono::microseconds time, Progress &progress) {
    std::unique_lock<std::mutex> lock(m_mutex);
    m_wake.wait_for(lock, time, [this] { return m_is_stopped; });
    if (m_progress.applied != progress.applied) m_last_move = Clock::now();
    progress = m_progress;
    return !m_is_stopped;
  }

  bool applier_stands_still() const { return Clock::now() - m_last_move > kStandstill; }

  void sleep_until_moved(const Progress &progress) {
    std::unique_lock<std::mutex> lock(m_mutex);
    m_is_asleep = true;
    m_wake.wait(lock,
                [&] { return m_is_stopped || m_progress.applied != progress.applied; });
    m_is_asleep = false;
  }

  bool applier_has_missed() {
    const size_t misses = unforeseen_waits(Work::kReplica);
    const bool has_missed = misses != m_misses_seen;
    m_misses_seen = misses;
    return has_missed;
  }

  void go_ahead(THD &thd, RelayReader &reader, Progress &progress) {
    Excursion excursion(thd, m_filter, reader);
    Changes &changes = excursion.changes();
    for (Clock::time_point last_use = Clock::now();;) {
      const bool has_read = excursion.read_ahead(progress.statement, progress.applied);
      changes.advance();
      // One pause late, so that slower workers have used their pages.
      const Position passed = progress.applied;
      if (!pause(has_read ? std::chrono::microseconds(0) : kBusyPause, progress)) return;
      changes.retire_before(passed);
      if (applier_has_missed()) changes.on_applier_miss();
      if (has_read || changes.size() > 1) last_use = Clock::now();
      if (excursion.must_end() || applier_stands_still() ||
          Clock::now() - last_use > kIdlePause)
        return;
    }
  }

  void run() {
    my_thread_init();
    THD *thd = create_background_thd();
    void *thread_state = thd_attach_thd(thd);
    // So the applier's commits are not taken for those of a neighbour.
    thd->slave_thread = true;
    {
      const WorkScope work(Work::kOther);
      const Silence silence(thd);
      RelayReader reader(m_names);
      for (Progress progress; pause(kIdlePause, progress);) {
        if (applier_has_missed() && changes_engine->is_enabled() && progress.statement)
          go_ahead(*thd, reader, progress);
        else if (applier_stands_still())
          sleep_until_moved(progress);
      }
    }
    thd->slave_thread = false;
    thd_detach_thd(thread_state);
    destroy_background_thd(thd);
    my_thread_end();
  }

  Rpl_filter &m_filter;
  const RelayNames m_names;
  size_t m_misses_seen = 0;
  Clock::time_point m_last_move = Clock::now();

  /** Guards the three members below. No other lock is taken under it. */
  std::mutex m_mutex;
  Progress m_progress;
  bool m_is_stopped = false;
  bool m_is_asleep = false;
  std::condition_variable m_wake;
  /** Last, as it starts at once. */
  std::thread m_thread;
};

struct Connection {
  /** The end of the last event that was neither a table map nor rows. */
  Position statement = 0;
  std::unique_ptr<Scout> scout;
};

/** Comes before a scout's own mutex. */
std::mutex scouts_mutex;
std::map<const Relay_log_info *, Connection> scouts;

}  // namespace

void before_event(Log_event &event, const rpl_group_info &applier) {
  if (!changes_engine || !changes_engine->is_enabled()) return;
  const EventKind kind = kind_of(event.get_type_code());
  const Position end = RelayNames::position_in(applier.event_relay_log_name,
                                               applier.future_event_relay_log_pos);
  if (!end) return;
  const std::lock_guard<std::mutex> lock(scouts_mutex);
  Connection &connection = scouts[applier.rli];
  if (kind == EventKind::kOther)
    connection.statement = std::max(connection.statement, end);
  std::unique_ptr<Scout> &scout = connection.scout;
  if (!scout && kind == EventKind::kOther) return;
  try {
    if (!scout)
      scout.reset(new Scout(*applier.rli->mi->rpl_filter, applier.event_relay_log_name));
  } catch (const std::system_error &) {
    // There is no room for another thread, and the applier does without.
    return;
  }
  if (kind != EventKind::kOther) scout->on_event(connection.statement, end);
}

void stop_scout(const Relay_log_info &connection) {
  // It is joined after the mutex has been released.
  std::unique_ptr<Scout> scout;
  const std::lock_guard<std::mutex> lock(scouts_mutex);
  scout.swap(scouts[&connection].scout);
  scouts.erase(&connection);
}

}  // namespace replica
}  // namespace outrider
