// SPDX-License-Identifier: GPL-2.0-only
// What all sessions' prefetching shares: limits, counters and the setting.
#pragma once

#include <atomic>
#include <cstddef>

#include "policy/budget.h"
#include "policy/company.h"

class THD;
struct st_mysql_show_var;

namespace outrider {
namespace prefetch {

struct Shared {
  Budget budget;
  Company company;
  /** Threads that are waiting for a page. */
  std::atomic<size_t> waiting_readers{0};

  std::atomic<size_t> pages_requested{0};
  std::atomic<size_t> pages_cached{0};
  std::atomic<size_t> pages_unreached{0};
  std::atomic<size_t> pages_evicted{0};
};

extern Shared shared;

/** Takes the place of innodb_lru_scan_depth for the page cleaner. */
size_t free_target();

/** The budget's size. Computed at each use, so it follows a resized pool. */
size_t pool_capacity();

/** The read slots that prefetching may fill; the rest are for upstream's own use. */
size_t slot_capacity();

/** @return innodb_prefetch_pages of the session; 0 while SET GLOBAL has stopped the
session's prefetch */
unsigned configured_pages(THD *thd);

/** Its global value, for work that belongs to no session. */
unsigned global_pages();

/** The Innodb_prefetch_% status variables. */
extern st_mysql_show_var status_variables[];

}  // namespace prefetch
}  // namespace outrider
