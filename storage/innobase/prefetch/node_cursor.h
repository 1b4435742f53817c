// SPDX-License-Identifier: GPL-2.0-only
/* The only code of the prefetcher that takes latches.

The latch order is the index lock, the root, then downwards and to the right. Our
callers usually hold a leaf, so they are already past all of that. Hence one rule:
every latch is only tried, never waited for, and a failure just ends the lookahead
for now. A thread that waits for no latch cannot be part of a deadlock.

Starting a read can wait: for a free block, a read slot, or in the system tablespace the
change buffer's bitmap. All come after index pages in the latch order, and upstream too
reads a child while it holds the parent. */
#pragma once

#include "univ.i"
#include "buf0buf.h"
#include "dict0mem.h"
#include "page0types.h"

namespace outrider {
namespace prefetch {

/** @return whether looking ahead in this index is both possible and safe */
bool is_prefetchable(const dict_index_t &index);

/** @return the record that a search in a latched page ends on; nullptr if it is damaged
 */
const rec_t *search_page(buf_block_t &block, const dict_index_t &index,
                         const dtuple_t &key, page_cur_mode_t mode);

/** A shared latch on a page of an index, if it could be had at once. The caller holds
its parent or sibling, or it is the root: decompressing a page that is being reused
would wait for ever. */
class TriedPage {
 public:
  TriedPage() = default;
  TriedPage(const dict_index_t &index, uint32_t page_no);
  TriedPage(const TriedPage &) = delete;
  TriedPage &operator=(const TriedPage &) = delete;
  ~TriedPage();

  void swap(TriedPage &other) { std::swap(m_block, other.m_block); }
  explicit operator bool() const { return m_block != nullptr; }
  const page_t *frame() const { return m_block->page.frame; }
  uint32_t level() const;

  /** Counts as an access for the LRU list. */
  void touch() const;

  const rec_t *search(const dict_index_t &index, const dtuple_t &key,
                      page_cur_mode_t mode) const {
    return search_page(*m_block, index, key, mode);
  }

 private:
  buf_block_t *m_block = nullptr;
};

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

  explicit NodeCursor(dict_index_t &index) : m_index(index) {}
  NodeCursor(const NodeCursor &) = delete;
  NodeCursor &operator=(const NodeCursor &) = delete;
  ~NodeCursor();

  /** Moves to the last pointer that is before (PAGE_CUR_L) or not after
  (PAGE_CUR_LE) the key. To be called once. */
  Result seek(const dtuple_t &key, page_cur_mode_t mode);

  /** Stays where it is unless the result is kFound. */
  Result step(bool forward);

  /** Its key is at most the leaf's smallest. */
  const rec_t *pointer() const { return m_pointer; }
  uint32_t leaf_page_no() const;

  /** Starts reading the node page that step() will need after this one. */
  void request_sibling(bool forward) const;

 private:
  Result enter(uint32_t page_no);
  uint32_t sibling(bool forward) const;

  dict_index_t &m_index;
  bool m_index_locked = false;
  TriedPage m_page;
  const rec_t *m_pointer = nullptr;
};

/** @return the neighbouring user record in the same page, or nullptr */
const rec_t *adjacent_user_record(const rec_t *rec, bool forward);

}  // namespace prefetch
}  // namespace outrider
