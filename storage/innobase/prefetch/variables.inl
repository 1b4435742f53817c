// SPDX-License-Identifier: GPL-2.0-only
// Part of ha_innodb.cc, because the plugin API makes its variables file-local.
#include "lookahead/maximum.h"
#include "shared.h"

/* The global value counts the times that prefetch was stopped for all. A session has the
count as of its start, or of when it last set innodb_prefetch_pages for itself. */
static MYSQL_THDVAR_UINT(prefetch_stops, PLUGIN_VAR_NOCMDOPT | PLUGIN_VAR_NOSYSVAR, "",
                         nullptr, nullptr, 0, 0, UINT_MAX, 0);

/** That count while the global innodb_prefetch_pages is 0. The global values themselves
move when a plugin is installed, so they cannot be read without a lock. */
static std::atomic<unsigned> prefetch_stop_in_force;
static std::atomic<unsigned> global_prefetch_pages;

static void update_prefetch_pages(THD *thd, st_mysql_sys_var *, void *target,
                                  const void *value);

static MYSQL_THDVAR_UINT(prefetch_pages, PLUGIN_VAR_RQCMDARG,
                         "The most pages that a cursor requests ahead of its position"
                         " once it has had to wait for a read; 0 disables prefetch",
                         nullptr, update_prefetch_pages, 1024, 0, 1024, 0);

static void update_prefetch_pages(THD *thd, st_mysql_sys_var *, void *target,
                                  const void *value) {
  // Upstream has applied any maximum but 0, which it takes for none.
  const unsigned pages =
      outrider::maximum_prefetch_pages ? *static_cast<const unsigned *>(value) : 0;
  *static_cast<unsigned *>(target) = pages;
  if (target == &THDVAR(nullptr, prefetch_pages)) {
    prefetch_stop_in_force = pages ? 0 : ++THDVAR(nullptr, prefetch_stops);
    // Whoever takes a free page asks for free_target() twice under this mutex.
    mysql_mutex_lock(&buf_pool.mutex);
    global_prefetch_pages = pages;
    mysql_mutex_unlock(&buf_pool.mutex);
  } else if (thd_sql_command(thd) == SQLCOM_SET_OPTION) {
    // Not for SET STATEMENT, which also comes here to put the old value back.
    THDVAR(thd, prefetch_stops) = prefetch_stop_in_force;
  }
}

static void apply_maximum_prefetch_pages() {
  auto &variable = MYSQL_SYSVAR_NAME(prefetch_pages);
  for (unsigned *pages :
       {&variable.max_val, &variable.def_val, &THDVAR(nullptr, prefetch_pages)})
    *pages = std::min(*pages, outrider::maximum_prefetch_pages);
  global_prefetch_pages = THDVAR(nullptr, prefetch_pages);
}

unsigned outrider::prefetch::global_pages() {
  return global_prefetch_pages.load(std::memory_order_relaxed);
}

unsigned outrider::prefetch::configured_pages(THD *thd) {
  const unsigned stop = prefetch_stop_in_force.load(std::memory_order_relaxed);
  return stop && stop != THDVAR(thd, prefetch_stops) ? 0 : THDVAR(thd, prefetch_pages);
}
