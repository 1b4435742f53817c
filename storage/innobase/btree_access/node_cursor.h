// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "page_read.h"
#include "tried_page.h"

namespace outrider {

/** A position among the pointers to an index's leaves. While it is on one, no split or
merge can free that leaf. It must not outlive the hook that made it. */
class NodeCursor {
 public:
  enum Result {
    kFound,
    /** A page is latched by a writer, or on its way: try again later. */
    kBlocked,
    /** The same, and this call started the page's read. */
    kRequestedNode,
    /** There is no such leaf. */
    kNone
  };

  NodeCursor(dict_index_t &index, NodeReader &reader)
      : m_index(index), m_reader(reader) {}
  NodeCursor(const NodeCursor &) = delete;
  NodeCursor &operator=(const NodeCursor &) = delete;
  ~NodeCursor() { release(); }

  dict_index_t &index() const { return m_index; }
  void release();

  /** Moves to the last pointer that is before (PAGE_CUR_L) or not after
  (PAGE_CUR_LE) the key. It is quicker if that is in the node page of the last call. */
  Result seek(const dtuple_t &key, page_cur_mode_t mode);

  /** Whether seek() found no pointer because the index is a single page. */
  bool root_is_leaf() const { return m_page && m_page.level() == 0; }

  /** Stays where it is unless the result is kFound. */
  Result step(bool forward);

  /** Its key is at most the leaf's smallest. */
  const rec_t *pointer() const { return m_pointer; }
  uint32_t leaf_page_no() const;

  /** Starts reading the node page that step() will need after this one. */
  void request_sibling(bool forward) const;

 private:
  bool seek_in_page(const dtuple_t &key, page_cur_mode_t mode);
  Result enter(uint32_t page_no);
  uint32_t sibling(bool forward) const;

  dict_index_t &m_index;
  NodeReader &m_reader;
  bool m_index_locked = false;
  TriedPage m_page;
  const rec_t *m_pointer = nullptr;
};

}  // namespace outrider
