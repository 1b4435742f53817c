// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "node_cursor.h"

namespace outrider {

/** A shared latch on one leaf after another, if each can be had at once. It must not
outlive the hook that made it. */
class LeafCursor {
 public:
  enum Result { kFound, kBlocked, kNone };

  LeafCursor(dict_index_t &index, NodeReader &reader) : m_nodes(index, reader) {}

  /** Latches the leaf that the pointers give for the key, as NodeCursor::seek() does. */
  Result seek(const dtuple_t &key, page_cur_mode_t mode);

  /** Latches the neighbour of a leaf that this cursor or its caller has latched. */
  Result cross(const page_t *from, bool forward);

  const TriedPage &leaf() const { return m_leaf; }

  /** After kBlocked: the leaf in the way, or FIL_NULL for a node page. Its parent or
  sibling is still latched, so it may be requested. */
  uint32_t blocker() const { return m_blocker; }

 private:
  Result enter(uint32_t page_no);

  NodeCursor m_nodes;
  TriedPage m_leaf;
  uint32_t m_blocker = FIL_NULL;
};

}  // namespace outrider
