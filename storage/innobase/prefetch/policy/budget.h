// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

namespace outrider {
namespace prefetch {

/** How many pages the page cleaner should keep free, in place of the default of
innodb_lru_scan_depth. That suits a pool of 128 MiB or more. It would empty a small pool
again and again, of its hottest pages and of those that wait for their readers. */
inline size_t scaled_free_target(size_t pool_pages, size_t scan_depth) {
  constexpr size_t kDefaultDepth = 1536, kTwoDoublewriteBatches = 256;
  if (scan_depth != kDefaultDepth) return scan_depth;
  return std::min(scan_depth, std::max(pool_pages / 5, kTwoDoublewriteBatches));
}

/** How many prefetched pages may wait in the buffer pool for their readers.

They enter the old part of the LRU list and must be used before they reach its
end, so they get half of it. The page cleaner keeps `kept_free` pages out of the
list, which in a small pool is most of them; the floor is for that case. */
inline size_t budget_capacity(size_t pool_pages, size_t kept_free, double old_share) {
  const size_t listed = pool_pages - std::min(pool_pages, kept_free);
  const auto old_pages = static_cast<size_t>(static_cast<double>(listed) * old_share);
  return std::max(pool_pages / 16, std::min(old_pages / 2, pool_pages / 4));
}

/** Whether so many readers wait that each could have only a few pages ahead. They keep
the disk busy by themselves, and a page read ahead costs more processor time. */
inline bool is_crowded(size_t waiting_readers, size_t capacity) {
  return waiting_readers >= 8 && waiting_readers * 16 > capacity;
}

/** What streams hold together: the pages that they have requested and not yet reached, or
the bytes of one statement's queues. */
class Budget {
 public:
  size_t in_use() const { return m_in_use.load(std::memory_order_relaxed); }

  /** One stream's part of the budget. */
  class Lease {
   public:
    explicit Lease(Budget &budget) : m_budget(budget) {}
    Lease(const Lease &) = delete;
    Lease &operator=(const Lease &) = delete;
    ~Lease() { give_back(m_held); }

    size_t held() const { return m_held; }

    /** Half of what the others leave. Busy streams thus converge on equal parts,
    and one whose client has stalled cannot shut the others out. */
    size_t share(size_t capacity) const {
      const size_t others = m_budget.in_use() - m_held;
      return (capacity - std::min(capacity, others)) / 2;
    }

    /** @return whether one more page fitted */
    bool take(size_t capacity) {
      size_t in_use = m_budget.in_use();
      do {
        if (in_use >= capacity) return false;
      } while (!m_budget.m_in_use.compare_exchange_weak(in_use, in_use + 1,
                                                        std::memory_order_relaxed));
      m_held++;
      return true;
    }

    /** For a holder that asks share() first. */
    void hold(size_t amount) {
      m_budget.m_in_use.fetch_add(amount - m_held, std::memory_order_relaxed);
      m_held = amount;
    }

    void give_back(size_t pages) {
      m_held -= pages;
      m_budget.m_in_use.fetch_sub(pages, std::memory_order_relaxed);
    }

   private:
    Budget &m_budget;
    size_t m_held = 0;
  };

 private:
  std::atomic<size_t> m_in_use{0};
};

}  // namespace prefetch
}  // namespace outrider
