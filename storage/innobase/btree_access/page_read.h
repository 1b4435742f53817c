// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "univ.i"
#include "buf0buf.h"
#include "dict0mem.h"

namespace outrider {

enum class PageState {
  kAbsent,
  kArriving,
  /** In the pool, where only look-ahead has seen it. */
  kUnused,
  kUsed
};

PageState state_of(page_id_t id);

inline page_id_t page_of(const dict_index_t &index, uint32_t page_no) {
  return {index.table->space_id, page_no};
}

/** @return whether the page is in the buffer pool, or on its way there */
inline bool in_pool(page_id_t id) { return state_of(id) != PageState::kAbsent; }

/** Ask in_pool() first: upstream allocates a block, perhaps by evicting, before it looks.
The caller keeps the tablespace object alive, and the page allocated.
@return false if the tablespace is being dropped, or no block is free */
bool read_in_background(fil_space_t &space, uint32_t page_no);

/** Before 11.0, the first use of a secondary leaf also reads the change buffer's bitmap
for it. This starts that read if the page is absent, and otherwise keeps the page. */
void request_change_bitmap(fil_space_t &space, uint32_t leaf_page_no);

/** A lookup is going to use a page that is cached. If it was last read for another one,
this does now what the reader would do later, and moves it to the young part of the LRU
list. Otherwise the pages that are read ahead meanwhile might push it out. */
void keep_if_reused(page_id_t id, bool at_once = false);

/** Set by the code that times the reads. */
extern std::atomic<bool> reads_are_slow;

/** Whether it pays to overlap as few as two or three reads. */
inline bool disk_is_slow() { return reads_are_slow.load(std::memory_order_relaxed); }

/** Whoever looks ahead in a tree, and so decides whether to read its node pages. */
class NodeReader {
 public:
  /** The caller holds a latch on the page's parent or sibling.
  @return whether a read was started */
  virtual bool request_node(const dict_index_t &index, uint32_t page_no) = 0;

  /** Whether a page goes to the young part of the LRU list at its second use. Changes
  churn a small pool so fast that no page lasts for innodb_old_blocks_time. */
  bool keeps_pages = false;

 protected:
  ~NodeReader() = default;
};

}  // namespace outrider
