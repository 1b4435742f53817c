// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "leaf_stream.h"
#include "misses.h"
#include "shared.h"

namespace outrider {
namespace prefetch {

/** Prefetch for a pass over a whole index, as ALTER TABLE and CHECK TABLE make. */
class FullScan {
 public:
  explicit FullScan(THD *thd) : m_most_pages(configured_pages(thd)) {}

  /** The caller, holding a latch on `leaf`, is about to move to the next one. */
  void before_next_leaf(dict_index_t &index, const page_t *leaf) {
    if (!m_leaves) {
      if (!m_most_pages || misses == m_misses_at_start || !is_prefetchable(index)) return;
      m_leaves.reset(new LeafStream(m_most_pages));
      m_leaves->open_fully();
    }
    m_leaves->before_crossing(index, leaf, true, Bound());
  }

 private:
  const size_t m_most_pages;
  const uint64_t m_misses_at_start = misses;
  std::unique_ptr<LeafStream> m_leaves;
};

}  // namespace prefetch
}  // namespace outrider
