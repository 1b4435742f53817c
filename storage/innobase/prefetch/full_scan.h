// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "leaf_stream.h"
#include "misses.h"

namespace outrider {
namespace prefetch {

/** Prefetch for a pass over a whole index, as ALTER TABLE and CHECK TABLE make. */
class FullScan {
 public:
  explicit FullScan(THD *thd) : m_owner(thd, Owner::kForeground) {}

  /** The caller, holding a latch on `leaf`, is about to move to the next one. */
  void before_next_leaf(dict_index_t &index, const page_t *leaf) {
    if (!m_leaves) {
      if (misses == m_misses_at_start || !m_owner.most_pages() || !is_prefetchable(index))
        return;
      m_leaves.reset(new LeafStream(m_owner));
      m_leaves->open_fully();
    }
    m_leaves->before_crossing(index, leaf, true, Bound());
  }

 private:
  Owner m_owner;
  const uint64_t m_misses_at_start = misses;
  std::unique_ptr<LeafStream> m_leaves;
};

}  // namespace prefetch
}  // namespace outrider
