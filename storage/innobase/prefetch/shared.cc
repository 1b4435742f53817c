// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "buf0buf.h"
#include "buf0lru.h"
#include "srv0srv.h"

#include "lookahead/replica/keyless_rows.h"
#include "shared.h"
#include "show_value.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

Shared shared;

size_t free_target() {
  const size_t depth = buf_pool.LRU_scan_depth;
  return global_pages() ? scaled_free_target(buf_pool.curr_size(), depth) : depth;
}

size_t pool_capacity() {
  return budget_capacity(
      buf_pool.curr_size(), free_target(),
      static_cast<double>(buf_pool.LRU_old_ratio) / BUF_LRU_OLD_RATIO_DIV);
}

size_t slot_capacity() {
  return srv_n_read_io_threads * OS_AIO_N_PENDING_IOS_PER_THREAD * 3 / 4;
}

namespace {

size_t pages_ahead() { return shared.budget.in_use(); }

}  // namespace

st_mysql_show_var status_variables[] = {
    show_value<pages_ahead>("pages_ahead"),
    show_value<pool_capacity>("pages_budget"),
    {"pages_cached", &shared.pages_cached, SHOW_SIZE_T},
    {"pages_evicted", &shared.pages_evicted, SHOW_SIZE_T},
    show_value<free_target>("pages_kept_free"),
    {"pages_requested", &shared.pages_requested, SHOW_SIZE_T},
    {"pages_unreached", &shared.pages_unreached, SHOW_SIZE_T},
    show_value<traffic::depth>("read_depth"),
    show_value<replica::rows_found_by_hash>("replica_rows_hashed"),
    {nullptr, nullptr, SHOW_UNDEF}};

}  // namespace prefetch
}  // namespace outrider
