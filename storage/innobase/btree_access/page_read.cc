// SPDX-License-Identifier: GPL-2.0-only
#include "page_read.h"

#include "buf0lru.h"

#include "../upstream_innodb.h"
#include "tried_page.h"

namespace outrider {

std::atomic<bool> reads_are_slow;

PageState state_of(page_id_t id) {
  buf_pool_t::hash_chain &chain = buf_pool.page_hash.cell_get(id.fold());
  page_hash_latch &hash_latch = buf_pool.page_hash.lock_get(chain);
  hash_latch.lock_shared();
  const buf_page_t *page = buf_pool.page_hash.get(id, chain);
  PageState state = PageState::kAbsent;
  if (page && (upstream::is_placeholder(*page) || upstream::was_used(*page)))
    state = PageState::kUsed;
  else if (page)
    state = page->is_read_fixed() ? PageState::kArriving : PageState::kUnused;
  hash_latch.unlock_shared();
  return state;
}

void request_change_bitmap(fil_space_t &space, uint32_t leaf_page_no) {
  const uint32_t page_no = upstream::change_bitmap_of(space, leaf_page_no);
  if (page_no == FIL_NULL) return;
  const page_id_t id{space.id, page_no};
  if (const TriedPage page{id})
    page.keep();
  else if (!in_pool(id))
    read_in_background(space, page_no);
}

void keep_if_reused(page_id_t id, bool at_once) {
  if (UT_LIST_GET_LEN(buf_pool.free) > buf_pool.curr_size() / 4) return;
  buf_pool_t::hash_chain &chain = buf_pool.page_hash.cell_get(id.fold());
  page_hash_latch &hash_latch = buf_pool.page_hash.lock_get(chain);
  hash_latch.lock_shared();
  buf_page_t *page = buf_pool.page_hash.get(id, chain);
  // With prefetch, innodb_old_blocks_time would hold about so many times more reads.
  const uint32_t speed_up = disk_is_slow() ? 16 : 4;
  const bool is_reused = page && !upstream::is_placeholder(*page) &&
                         upstream::is_old(*page) && upstream::was_used(*page) &&
                         (at_once || upstream::ms_since_first_use(*page) >=
                                         upstream::old_blocks_ms() / speed_up);
  if (is_reused) page->fix();
  hash_latch.unlock_shared();
  if (!is_reused) return;
  upstream::make_young(*page);
  page->unfix();
}

bool read_in_background(fil_space_t &space, uint32_t page_no) {
  return space.acquire() && upstream::start_read(space, page_no);
}

}  // namespace outrider
