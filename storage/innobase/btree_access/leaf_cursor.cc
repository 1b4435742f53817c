// SPDX-License-Identifier: GPL-2.0-only
#include "leaf_cursor.h"

#include "btr0btr.h"

namespace outrider {

LeafCursor::Result LeafCursor::enter(uint32_t page_no) {
  TriedPage page(m_nodes.index(), page_no);
  m_blocker = page ? FIL_NULL : page_no;
  if (!page) return kBlocked;
  if (page.level() != 0) return kNone;
  m_leaf.swap(page);
  m_nodes.release();
  return kFound;
}

LeafCursor::Result LeafCursor::seek(const dtuple_t &key, page_cur_mode_t mode) {
  switch (m_nodes.seek(key, mode)) {
    case NodeCursor::kFound:
      return enter(m_nodes.leaf_page_no());
    case NodeCursor::kNone:
      return m_nodes.root_is_leaf() ? enter(m_nodes.index().page) : kNone;
    default:
      return kBlocked;
  }
}

LeafCursor::Result LeafCursor::cross(const page_t *from, bool forward) {
  const uint32_t page_no = forward ? btr_page_get_next(from) : btr_page_get_prev(from);
  return page_no == FIL_NULL ? kNone : enter(page_no);
}

}  // namespace outrider
