// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "univ.i"
#include "buf0types.h"
#include "dict0types.h"

#include "policy/budget.h"
#include "policy/window.h"

namespace outrider {
namespace prefetch {

/** Requests one stream's pages, within its window and the server's limits, and
accounts for each until the reader reaches it or the stream gives it up. */
class Pacer {
 public:
  enum Outcome { kRequested, kCached, kRefused };

  /** The most pages for one hook, which holds latches while it submits. */
  enum : size_t { kBatch = 32 };

  explicit Pacer(size_t most_pages);
  ~Pacer() { unreached(ahead()); }

  void open_fully() { m_window.open_fully(); }
  size_t window() const { return m_window.size(); }
  size_t ahead() const { return m_lease.held(); }

  /** @param own_reads  1 if the reader is about to fetch a page itself
  @return how many pages may be requested now */
  size_t room(size_t own_reads = 0) const;

  /** The caller must hold a latch on the page's parent. That keeps the page
  allocated: reading a page that is being reused can fail its checksum. */
  Outcome request(const dict_index_t &index, uint32_t page_no);

  void reached(size_t pages);
  void unreached(size_t pages);

  /** Checks on a requested page that is due next.
  @return whether the pool has dropped it, and so probably those behind it too */
  bool was_evicted(const dict_index_t &index, uint32_t page_no);

 private:
  Window m_window;
  Budget::Lease m_lease;
};

/** Requests a node page that the lookahead itself needs. It is outside the windows,
being used at once. The caller must hold a latch on its parent or sibling.
@return whether a read was started */
bool request_node_page(const dict_index_t &index, uint32_t page_no);

/** Whether a stream should go on looking ahead. It gives up on finding only
cached pages, and starts again at the next miss. */
class Interest {
 public:
  /** @return whether to look ahead */
  bool poll();
  bool alive() const { return m_patience != 0; }
  void found_absent() { m_patience = kPatience; }
  void found_cached() { m_patience -= m_patience != 0; }

 private:
  enum : unsigned { kPatience = 64 };

  /** Differs from the thread's count, as a miss is what creates a stream. */
  uint64_t m_misses_seen = 0;
  unsigned m_patience = 0;
};

}  // namespace prefetch
}  // namespace outrider
