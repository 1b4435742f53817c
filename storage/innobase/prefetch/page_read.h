// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "univ.i"
#include "buf0buf.h"
#include "dict0mem.h"

#include "../upstream_innodb.h"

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
  upstream::start_read(*space, page_no);
  return true;
}

}  // namespace outrider
