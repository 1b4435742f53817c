// SPDX-License-Identifier: GPL-2.0-only
#include "pacer.h"

#include "mysqld.h"

#include "misses.h"
#include "page_read.h"
#include "shared.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

namespace {

void count(std::atomic<size_t> &counter, size_t pages = 1) {
  counter.fetch_add(pages, std::memory_order_relaxed);
}

/** Asked at each step, so that SET GLOBAL stops a statement that is under way. */
bool is_stopped() { return configured_pages(current_thd) == 0; }

bool start_read(const dict_index_t &index, uint32_t page_no) {
  if (!read_in_background(index, page_no)) return false;
  traffic::on_request();
  count(shared.pages_requested);
  return true;
}

}  // namespace

Pacer::Pacer(size_t most_pages) : m_window(most_pages), m_lease(shared.budget) {}

size_t Pacer::room(size_t own_reads) const {
  if (is_stopped()) return 0;
  const size_t allowed = std::min(window(), m_lease.share(pool_capacity()));
  if (allowed <= ahead()) return 0;
  return std::min<size_t>({allowed - ahead(), traffic::room(ahead(), own_reads), kBatch});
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
  return alive() && !is_crowded(shared.waiting_readers, pool_capacity()) && !is_stopped();
}

}  // namespace prefetch
}  // namespace outrider
