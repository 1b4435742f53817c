// SPDX-License-Identifier: GPL-2.0-only
// What differs in InnoDB between the upstream series.
#pragma once

#include "univ.i"
#include "btr0btr.h"
#include "btr0cur.h"
#include "buf0rea.h"
#include "ha_handler_stats.h"
#include "mysqld.h"
#include "trx0trx.h"

#if MYSQL_VERSION_ID < 110000
#include "mariadb_stats.h"
#endif

namespace outrider {
namespace upstream {

#if MYSQL_VERSION_ID < 110000

using MatchedFields = ulint;
using MiniTransaction = mtr_t;
/** While it lives, this thread's pages count in a handler's statistics. */
using StatisticsScope = mariadb_set_stats;

inline bool never_syncs() { return srv_file_flush_method == SRV_NOSYNC; }

inline ha_rows largest_estimate(ha_rows table_rows) {
  return table_rows > 1 ? table_rows / 2 : table_rows;
}

inline bool is_placeholder(const buf_page_t &page) {
  return buf_pool.watch_is_sentinel(page);
}

/** Takes over the caller's reference to the tablespace. */
inline void start_read(fil_space_t &space, uint32_t page_no) {
  buf_read_page_background(&space, page_id_t{space.id, page_no}, space.zip_size());
  mariadb_increment_pages_prefetched(1);
}

inline buf_block_t *latch_shared(const dict_index_t &index, uint32_t page_no,
                                 bool is_leaf, mtr_t &mtr) {
  return btr_block_get(index, page_no, RW_S_LATCH, is_leaf, &mtr);
}

inline ha_rows estimate_rows(dict_index_t &index, btr_pos_t &start, btr_pos_t &end,
                             bool only_few_leaves) {
  return btr_estimate_n_rows_in_range(&index, &start, &end, only_few_leaves);
}

#else

inline trx_t *current_trx() {
  const THD *thd = current_thd;
  return thd ? thd_to_trx(thd) : nullptr;
}

using MatchedFields = uint16_t;

struct MiniTransaction : mtr_t {
  MiniTransaction() : mtr_t(current_trx()) {}
};

inline ha_rows largest_estimate(ha_rows table_rows) { return table_rows; }

class StatisticsScope {
 public:
  explicit StatisticsScope(ha_handler_stats *stats) : m_trx(current_trx()) {
    if (m_trx) m_trx->active_handler_stats = stats && stats->active ? stats : nullptr;
  }
  StatisticsScope(const StatisticsScope &) = delete;
  StatisticsScope &operator=(const StatisticsScope &) = delete;
  ~StatisticsScope() {
    if (m_trx) m_trx->active_handler_stats = nullptr;
  }

 private:
  trx_t *const m_trx;
};

inline bool never_syncs() { return false; }

inline bool is_placeholder(const buf_page_t &) { return false; }

inline void start_read(fil_space_t &space, uint32_t page_no) {
  // Given the transaction, upstream would count the page as its own read-ahead.
  buf_read_page_background(page_id_t{space.id, page_no}, &space, nullptr);
  const trx_t *trx = current_trx();
  if (trx && trx->active_handler_stats) trx->active_handler_stats->pages_prefetched++;
}

inline buf_block_t *latch_shared(const dict_index_t &index, uint32_t page_no, bool,
                                 mtr_t &mtr) {
  return btr_block_get(index, page_no, RW_S_LATCH, &mtr);
}

inline ha_rows estimate_rows(dict_index_t &index, btr_pos_t &start, btr_pos_t &end,
                             bool only_few_leaves) {
  return btr_estimate_n_rows_in_range(current_trx(), &index, &start, &end,
                                      only_few_leaves);
}

#endif

}  // namespace upstream
}  // namespace outrider
