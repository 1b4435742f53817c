// SPDX-License-Identifier: GPL-2.0-only
/* How look-ahead takes latches.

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
  /** For a page outside the trees. It fails for a compressed one. */
  explicit TriedPage(page_id_t id);
  TriedPage(const TriedPage &) = delete;
  TriedPage &operator=(const TriedPage &) = delete;
  ~TriedPage();

  void swap(TriedPage &other) { std::swap(m_block, other.m_block); }
  explicit operator bool() const { return m_block != nullptr; }
  const page_t *frame() const { return m_block->page.frame; }
  uint32_t level() const;

  /** Counts as an access for the LRU list. */
  void touch() const;
  /** Moves it to the young part of the list, if this is not its first use. */
  void keep() const;

  const rec_t *search(const dict_index_t &index, const dtuple_t &key,
                      page_cur_mode_t mode) const {
    return search_page(*m_block, index, key, mode);
  }

 private:
  buf_block_t *m_block = nullptr;
};

/** @return the neighbouring user record in the same page, or nullptr */
const rec_t *adjacent_user_record(const rec_t *rec, bool forward);

}  // namespace outrider
