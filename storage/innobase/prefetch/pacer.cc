// SPDX-License-Identifier: GPL-2.0-only
#include "pacer.h"

#include "misses.h"
#include "page_read.h"
#include "shared.h"

namespace outrider {
namespace prefetch {

namespace {

void count(std::atomic<size_t> &counter, size_t pages = 1) {
  counter.fetch_add(pages, std::memory_order_relaxed);
}

size_t room_below(size_t limit, size_t used) { return limit - std::min(limit, used); }

bool start_read(const dict_index_t &index, uint32_t page_no) {
  if (!read_in_background(index, page_no)) return false;
  statement_has_prefetched = true;
  shared.read_depth.on_request(slot_capacity());
  count(shared.pages_requested);
  return true;
}

}  // namespace

Pacer::Pacer(size_t most_pages) : m_window(most_pages), m_lease(shared.budget) {}

size_t Pacer::room() const {
  const size_t allowed = std::min(window(), m_lease.share(pool_capacity()));
  const size_t free_slots =
      room_below(shared.read_depth.limit(slot_capacity()), os_aio_pending_reads_approx());
  return std::min<size_t>({room_below(allowed, ahead()), free_slots, kBatch});
}

Pacer::Outcome Pacer::request(const dict_index_t &index, uint32_t page_no) {
  if (in_pool(index, page_no)) {
    count(shared.pages_cached);
    return kCached;
  }
  if (!m_lease.take(pool_capacity())) return kRefused;
  if (start_read(index, page_no)) return kRequested;
  m_lease.give_back(1);
  return kRefused;
}

void Pacer::reached(size_t pages) {
  if (!pages) return;
  m_lease.give_back(pages);
  m_window.used(pages);
}

void Pacer::unreached(size_t pages) {
  if (!pages) return;
  m_lease.give_back(pages);
  m_window.wasted(pages);
  count(shared.pages_unreached, pages);
}

bool Pacer::was_evicted(const dict_index_t &index, uint32_t page_no) {
  if (in_pool(index, page_no)) return false;
  m_window.evicted(ahead());
  count(shared.pages_evicted);
  return true;
}

bool request_node_page(const dict_index_t &index, uint32_t page_no) {
  return os_aio_pending_reads_approx() < slot_capacity() && !in_pool(index, page_no) &&
         start_read(index, page_no);
}

bool Interest::poll() {
  if (m_misses_seen != misses) {
    m_misses_seen = misses;
    found_absent();
  }
  return alive() && !is_crowded(shared.waiting_readers, pool_capacity());
}

}  // namespace prefetch
}  // namespace outrider
