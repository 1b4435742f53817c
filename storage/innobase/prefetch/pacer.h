// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "owner.h"
#include "policy/absent_run.h"
#include "policy/budget.h"
#include "policy/cache_hit_backoff.h"
#include "policy/waste_allowance.h"
#include "policy/window.h"

namespace outrider {
namespace prefetch {

/** Decides whether one stream looks ahead, requests its pages within its window and the
server's limits, and accounts for each until the reader has passed it. */
class Pacer {
 public:
  enum Outcome { kRequested, kCached, kRefused };

  /** The most pages for one hook, which holds latches while it submits. */
  enum : size_t { kBatch = 32 };

  /** How the stream finds a page. */
  enum Search { kByDescent, kByNextPointer };

  Pacer(Owner &owner, Search search);
  ~Pacer() { unreached(ahead()); }

  void open_fully() { m_window.open_fully(); }
  size_t window() const { return m_window.size(); }
  size_t ahead() const { return m_lease.held(); }

  /** Whether the pages ahead are likely to be absent, and to be used. */
  bool is_interested();
  /** The processor time of so many lookups has found nothing to request. */
  void spend(size_t lookups) { m_backoff.spend(lookups); }
  void found_absent() { m_backoff.found_absent(worth_of_page()); }

  /** @param own_reads  1 if the reader is about to fetch a page itself
  @return how many pages may be requested now */
  size_t room(size_t own_reads = 0) const;

  /** The caller must hold a latch on what points to the page. That keeps the page
  allocated: reading a page that is being reused can fail its checksum. */
  Outcome request(fil_space_t &space, uint32_t page_no);

  void reached(size_t pages);
  /** The reader has passed these without a use. */
  void skipped(size_t pages);
  /** The stream gives these up. */
  void unreached(size_t pages);

  /** Checks on a requested page that is due next.
  @return whether the pool has dropped it, and so probably those behind it too */
  bool was_evicted(page_id_t id);

 private:
  int64_t worth_of_page() const;
  int64_t worth_of_absent(uint32_t page_no);

  Owner &m_owner;
  const Search m_search;
  Window m_window;
  Budget::Lease m_lease;
  CacheHitBackoff m_backoff;
  WasteAllowance m_allowance;
  uint64_t m_misses_seen;
  AbsentRun m_absent_run;
};

}  // namespace prefetch
}  // namespace outrider
