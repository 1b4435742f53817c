// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "univ.i"
#include "buf0buf.h"
#include "buf0rea.h"
#include "dict0mem.h"
#include "mariadb_stats.h"

namespace outrider {

/** @return whether the page is in the buffer pool, or on its way there */
TRANSACTIONAL_TARGET
inline bool in_pool(const dict_index_t &index, uint32_t page_no) {
  const page_id_t id{index.table->space_id, page_no};
  return buf_pool.page_hash_contains(id, buf_pool.page_hash.cell_get(id.fold()));
}

/** Ask in_pool() first: upstream allocates a block, perhaps by evicting, before it looks.
@return false if the tablespace is being dropped */
inline bool read_in_background(const dict_index_t &index, uint32_t page_no) {
  // The statement's metadata lock keeps the tablespace object alive.
  fil_space_t *space = index.table->space;
  if (!space->acquire()) return false;
  // Takes over the reference.
  buf_read_page_background(space, page_id_t{space->id, page_no}, space->zip_size());
  mariadb_increment_pages_prefetched(1);
  return true;
}

}  // namespace outrider
