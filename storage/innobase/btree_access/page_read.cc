// SPDX-License-Identifier: GPL-2.0-only
#include "page_read.h"

#include "../upstream_innodb.h"

namespace outrider {

std::atomic<bool> reads_are_slow;

PageState state_of(page_id_t id) {
  buf_pool_t::hash_chain &chain = buf_pool.page_hash.cell_get(id.fold());
  page_hash_latch &hash_latch = buf_pool.page_hash.lock_get(chain);
  hash_latch.lock_shared();
  const buf_page_t *page = buf_pool.page_hash.get(id, chain);
  PageState state = PageState::kAbsent;
  if (page && (upstream::is_placeholder(*page) || page->is_accessed()))
    state = PageState::kUsed;
  else if (page)
    state = page->is_read_fixed() ? PageState::kArriving : PageState::kUnused;
  hash_latch.unlock_shared();
  return state;
}

bool read_in_background(fil_space_t &space, uint32_t page_no) {
  return space.acquire() && upstream::start_read(space, page_no);
}

}  // namespace outrider
