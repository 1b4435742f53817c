// SPDX-License-Identifier: GPL-2.0-only
// What differs in InnoDB between the upstream series.
#pragma once

#include "univ.i"
#include "btr0btr.h"
#include "btr0cur.h"
#include "buf0lru.h"
#include "buf0rea.h"
#include "ha_handler_stats.h"
#include "mysqld.h"
#include "trx0trx.h"

#if MYSQL_VERSION_ID < 110000
#include "ibuf0ibuf.h"
#include "mariadb_stats.h"
#endif

namespace outrider {
namespace upstream {

#if MYSQL_VERSION_ID < 110000

using MatchedFields = ulint;
using MiniTransaction = mtr_t;

/** Those of the table for which this thread is in InnoDB, if they are being kept. */
inline ha_handler_stats *active_statistics() { return mariadb_stats; }

inline bool never_syncs() { return srv_file_flush_method == SRV_NOSYNC; }

/** In srw_lock.cc, which upstream's unit tests link alone. */
extern __thread bool skips_spinning;
/** Keeps this thread from spinning on a latch that a read holds. */
inline void skip_spinning(bool skips) { skips_spinning = skips; }

inline ha_rows largest_estimate(ha_rows table_rows) {
  return table_rows > 1 ? table_rows / 2 : table_rows;
}

/** Then a change may leave the index's leaf unread. */
inline bool buffers_changes(const dict_index_t &index) {
  return innodb_change_buffering != IBUF_USE_NONE && !index.is_unique();
}

/** The system tablespace's is left alone, as it comes late in the latch order. */
inline uint32_t change_bitmap_of(const fil_space_t &space, uint32_t page_no) {
  const uint32_t pages = space.physical_size();
  return space.id ? ut_2pow_round(page_no, pages) + FSP_IBUF_BITMAP_OFFSET : FIL_NULL;
}

inline buf_block_t *fix_without_waiting(page_id_t id) {
  return buf_pool.page_fix(id, nullptr, buf_pool_t::FIX_NOWAIT);
}

inline bool is_placeholder(const buf_page_t &page) {
  return buf_pool.watch_is_sentinel(page);
}

inline bool was_used(const buf_page_t &page) { return page.is_accessed(); }
inline bool is_old(const buf_page_t &page) { return page.old; }
inline uint32_t ms_since_first_use(const buf_page_t &page) {
  return uint32_t(ut_time_ms()) - page.is_accessed();
}
inline uint32_t old_blocks_ms() { return buf_LRU_old_threshold_ms; }

/** These two are for a page that the caller has fixed. */
inline void note_use(buf_page_t &page) { buf_page_make_young_if_needed(&page); }
inline void make_young(buf_page_t &page) { buf_page_make_young(&page); }
/** That takes the pool's mutex, and is of no use before the first eviction. */
inline bool making_young_pays() { return buf_pool.freed_page_clock; }

/** Takes over the caller's reference to the tablespace. */
inline bool start_read(fil_space_t &space, uint32_t page_no) {
  buf_read_page_background(&space, page_id_t{space.id, page_no}, space.zip_size());
  return true;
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

/** This series does not spin while it waits for a read. */
inline void skip_spinning(bool) {}

inline trx_t *current_trx() {
  const THD *thd = current_thd;
  return thd ? thd_to_trx(thd) : nullptr;
}

inline bool was_used(const buf_page_t &page) { return page.accessed_at(); }
inline bool is_old(const buf_page_t &page) { return page.old(); }
/** This series counts whole seconds. */
inline uint32_t ms_since_first_use(const buf_page_t &page) {
  return uint16_t(buf_pool.access_clock - page.accessed_at()) * 1000U;
}
inline uint32_t old_blocks_ms() { return buf_pool.LRU_old_time_threshold; }

inline void note_use(buf_page_t &page) { page.touch(); }
/** The page moves when an eviction comes to it. */
inline void make_young(buf_page_t &page) { page.zip.set_promote(); }
inline bool making_young_pays() { return true; }

using MatchedFields = uint16_t;

struct MiniTransaction : mtr_t {
  MiniTransaction() : mtr_t(current_trx()) {}
};

inline ha_rows largest_estimate(ha_rows table_rows) { return table_rows; }

inline ha_handler_stats *active_statistics() {
  const trx_t *trx = current_trx();
  return trx ? trx->active_handler_stats : nullptr;
}

inline bool never_syncs() { return false; }

inline bool buffers_changes(const dict_index_t &) { return false; }

inline uint32_t change_bitmap_of(const fil_space_t &, uint32_t) { return FIL_NULL; }

inline buf_block_t *fix_without_waiting(page_id_t id) {
  return buf_pool.page_fix(id, nullptr, nullptr, buf_pool_t::FIX_NOWAIT);
}

inline bool is_placeholder(const buf_page_t &) { return false; }

inline bool start_read(fil_space_t &space, uint32_t page_no) {
  const page_id_t id{space.id, page_no};
  // Given the transaction, upstream would count the page as its own read-ahead.
  buf_read_page_background(id, &space, nullptr);
  // It does nothing if no block is free.
  return buf_pool.page_hash_contains(id, buf_pool.page_hash.cell_get(id.fold()));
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

/** @return the block, for the caller to unfix; nullptr if the page is not there yet */
inline buf_block_t *fix_if_present(page_id_t id) {
  buf_block_t *block = fix_without_waiting(id);
  return reinterpret_cast<intptr_t>(block) == -1 ? nullptr : block;
}

}  // namespace upstream
}  // namespace outrider
