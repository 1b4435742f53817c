// SPDX-License-Identifier: GPL-2.0-only
// Part of ha_innodb.cc, because the plugin API makes its variables file-local.
#include "shared.h"

static MYSQL_THDVAR_UINT(prefetch_pages, PLUGIN_VAR_RQCMDARG,
                         "The most pages that a cursor requests ahead of its position"
                         " once it has had to wait for a read; 0 disables prefetch",
                         nullptr, nullptr, 1024, 0, 1024, 0);

unsigned outrider::prefetch::configured_pages(THD *thd) {
  return THDVAR(thd, prefetch_pages);
}
