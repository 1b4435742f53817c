// SPDX-License-Identifier: GPL-2.0-only
// Part of log.cc, because the binlog caches and the plugin's variables are private to it.
#include "upstream_server.h"
#include "xa_recovery.h"

bool outrider::xa::prepare_is_logged(THD *thd) {
  auto *caches =
      static_cast<binlog_cache_mngr *>(thd_get_ha_data(thd, upstream::binlog()));
  return caches && caches->need_unlog;
}

static MYSQL_SYSVAR_BOOL(reconcile_xa, outrider::xa::reconcile,
                         PLUGIN_VAR_OPCMDARG | PLUGIN_VAR_READONLY,
                         "After a crash with sync_binlog=1, make the engines and the"
                         " binary log agree on XA transactions that were changing state",
                         nullptr, nullptr, TRUE);
