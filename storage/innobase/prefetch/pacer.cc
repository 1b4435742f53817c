// SPDX-License-Identifier: GPL-2.0-only
#include "pacer.h"

#include "srv0srv.h"

#include "misses.h"
#include "shared.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

static void count(std::atomic<size_t> &counter, size_t pages = 1) {
  counter.fetch_add(pages, std::memory_order_relaxed);
}

Pacer::Pacer(Owner &owner, Search search)
    : m_owner(owner),
      m_search(search),
      m_window(owner.most_pages()),
      m_lease(shared.budget),
      m_misses_seen(misses) {
  if (owner.reads_to_the_end()) m_window.open_early();
}

int64_t Pacer::worth_of_page() const {
  return m_search == kByNextPointer
             ? CacheHitBackoff::kAlwaysWorth
             : CacheHitBackoff::worth_of_read(traffic::read_micros());
}

int64_t Pacer::worth_of_absent(uint32_t page_no) {
  const bool has_read_ahead = m_search == kByDescent && srv_read_ahead_threshold;
  return worth_of_page() / (has_read_ahead ? m_absent_run.pages_for_a_wait(page_no) : 1);
}

bool Pacer::is_interested() {
  if (m_misses_seen != misses) {
    m_misses_seen = misses;
    m_allowance.on_miss();
    m_backoff.on_miss(worth_of_page());
  }
  if (!m_backoff.has_credit() || m_allowance.is_spent()) return false;
  const size_t waiting = shared.waiting_readers.load(std::memory_order_relaxed);
  if (waiting > 1 && is_crowded(waiting, pool_capacity())) {
    m_owner.note(Obstacle::kOtherSessions);
    return false;
  }
  return m_owner.most_pages() != 0;
}

size_t Pacer::room(size_t own_reads) const {
  if (!m_owner.most_pages()) return 0;
  const size_t allowed = std::min(window(), m_lease.share(pool_capacity()));
  if (allowed <= ahead()) return 0;
  return std::min<size_t>({allowed - ahead(), m_owner.room(ahead(), own_reads), kBatch});
}

Pacer::Outcome Pacer::request(fil_space_t &space, uint32_t page_no) {
  if (in_pool(page_id_t{space.id, page_no})) {
    count(shared.pages_cached);
    spend(1);
    return kCached;
  }
  m_backoff.found_absent(worth_of_absent(page_no));
  if (!m_lease.take(pool_capacity())) return kRefused;
  if (m_owner.start_read(space, page_no)) {
    traffic::on_request();
    return kRequested;
  }
  m_lease.give_back(1);
  return kRefused;
}

void Pacer::reached(size_t pages) {
  if (!pages) return;
  m_lease.give_back(pages);
  m_window.used(pages);
  m_allowance.on_used();
}

void Pacer::skipped(size_t pages) {
  unreached(pages);
  m_allowance.on_wasted();
  if (m_allowance.is_spent()) m_owner.note(Obstacle::kUnusedPages);
}

void Pacer::unreached(size_t pages) {
  if (!pages) return;
  m_lease.give_back(pages);
  m_window.wasted(pages);
  count(shared.pages_unreached, pages);
}

bool Pacer::was_evicted(page_id_t id) {
  if (in_pool(id)) return false;
  m_window.evicted(ahead());
  m_owner.note(Obstacle::kEvicted);
  count(shared.pages_evicted);
  return true;
}

}  // namespace prefetch
}  // namespace outrider
