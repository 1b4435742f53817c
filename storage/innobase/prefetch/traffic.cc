// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "univ.i"
#include <sql_class.h>

#include "buf0buf.h"
#include "os0file.h"

#include "../btree_access/page_read.h"
#include "lookahead/commit_wait.h"
#include "policy/admission.h"
#include "policy/demand.h"
#include "shared.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {
namespace traffic {

namespace {

Admission admission;
Demand demand;
Demand neighbour_sessions;

struct Statement {
  /** Then it is no neighbour for its reads, though it is for its commit. */
  bool gains_from_prefetch() const { return pages_foreseen >= 4; }

  /** Those that it requested, or fetched itself for lack of room. */
  size_t pages_foreseen;
  bool was_refused;
  size_t reads_as_neighbour;
};

__thread Statement statement;

/** A statement that has prefetched nothing by then is not going to. */
constexpr size_t kReadsOfLongNeighbour = 16;

uint64_t now_micros() { return my_interval_timer() / 1000; }

/** Nobody waits for purge and its like. */
bool serves_a_user(const THD *thd) {
  return thd && thd->system_thread != SYSTEM_THREAD_GENERIC &&
         thd->system_thread != SYSTEM_THREAD_BINLOG_BACKGROUND &&
         thd->system_thread != SYSTEM_THREAD_SLAVE_BACKGROUND;
}

/** A replica's threads do one job, and are not each other's neighbours. */
uint64_t session_of(const THD &thd) {
  return thd.slave_thread ? ~uint64_t{0} : thd.thread_id;
}

bool is_beside_prefetch(uint64_t now) {
  const THD *thd = current_thd;
  const uint64_t lately = 50000 + 4 * admission.read_depth.queue_micros();
  return serves_a_user(thd) && now < demand.last_of_others(session_of(*thd)) + lately;
}

void notice_neighbour(uint64_t now) {
  if (const THD *thd = current_thd) neighbour_sessions.note(session_of(*thd), now);
  admission.notice_neighbour(now);
}

/** Purge makes a neighbour of a session that commits, which must not slow that session's
own prefetch. */
bool has_other_neighbours(uint64_t now) {
  const uint64_t kLately = 2000000;
  const THD *thd = current_thd;
  return admission.neighbours.are_present(now) &&
         (!thd || now < neighbour_sessions.last_of_others(session_of(*thd)) + kLately);
}

class Commits final : public CommitObserver {
 public:
  Commits() noexcept { commit_observer = this; }
  ~Commits() override { commit_observer = nullptr; }

  uint64_t on_begin() override {
    const uint64_t now = now_micros();
    if (!is_beside_prefetch(now)) return 0;
    // At once, as a commit may take several writes.
    notice_neighbour(now);
    return now;
  }

  void on_end(uint64_t begin) override {
    const uint64_t now = now_micros();
    admission.on_neighbour_wait(Neighbours::kCommit, begin, now, slot_capacity());
    notice_neighbour(now);
  }
};

Commits commits;

}  // namespace

size_t room(size_t ahead, size_t own_reads) {
  const uint64_t now = now_micros();
  if (const THD *thd = current_thd) demand.note(session_of(*thd), now);
  const Reads reads{buf_pool.stat.n_pages_read, os_aio_pending_reads_approx(),
                    slot_capacity()};
  const size_t room =
      admission.room(now, reads, ahead, own_reads, has_other_neighbours(now));
  statement.was_refused |= room == 0;
  return room;
}

void on_request() { statement.pages_foreseen++; }

void on_synchronous_read(uint64_t micros, size_t queued) {
  if (!queued) {
    admission.read_depth.on_idle_read(micros);
    reads_are_slow.store(admission.read_depth.disk_is_slow(), std::memory_order_relaxed);
  }
  statement.pages_foreseen += statement.was_refused;
  if (statement.gains_from_prefetch()) return;
  const uint64_t now = now_micros();
  if (!is_beside_prefetch(now)) return;
  // Every scan begins as a point read does, so a short statement is noticed at its end.
  if (++statement.reads_as_neighbour >= kReadsOfLongNeighbour) notice_neighbour(now);
  if (admission.neighbours.are_present(now))
    admission.on_neighbour_wait(Neighbours::kRead, now - micros, now, slot_capacity());
}

void on_statement_end() {
  if (statement.reads_as_neighbour && !statement.gains_from_prefetch())
    notice_neighbour(now_micros());
  statement = Statement();
}

size_t depth() { return admission.limit(now_micros(), slot_capacity()); }

uint64_t read_micros() { return admission.read_depth.idle_micros(); }

size_t background_room() {
  return room_below(admission.read_depth.limit(slot_capacity()) / 2,
                    os_aio_pending_reads_approx());
}

size_t room_for_pool_load() {
  const uint64_t kLately = 100000, now = now_micros();
  const size_t in_flight = os_aio_pending_reads_approx();
  admission.read_depth.observe(now, buf_pool.stat.n_pages_read, in_flight,
                               slot_capacity());
  const bool is_alone =
      !shared.waiting_readers && now > demand.last_of_others(0) + kLately;
  return room_below(admission.read_depth.limit(slot_capacity()) / (is_alone ? 1 : 2),
                    in_flight);
}

bool has_room_for_needed() {
  return os_aio_pending_reads_approx() < admission.read_depth.limit(slot_capacity()) &&
         !is_crowded(shared.waiting_readers, pool_capacity());
}

bool has_neighbours() { return has_other_neighbours(now_micros()); }

}  // namespace traffic
}  // namespace prefetch
}  // namespace outrider
