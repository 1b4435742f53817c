// SPDX-License-Identifier: GPL-2.0-only
// Part of ha_innodb.cc, because the plugin API makes its variables file-local.
#include "data_syncs.h"
#include "flush_method.h"

/** What innodb_flush_method shows; srv_file_flush_method is what upstream's code does. */
static ulong chosen_flush_method;
static my_bool verify_no_fsync;

static MYSQL_SYSVAR_BOOL(
    verify_no_fsync, verify_no_fsync, PLUGIN_VAR_OPCMDARG | PLUGIN_VAR_READONLY,
    "Under innodb_flush_method=O_DIRECT_NO_FSYNC, skip only the syncs"
    " that are not needed. With OFF a power cut can corrupt tables",
    nullptr, nullptr, TRUE);

/** Call once upstream has adjusted srv_file_flush_method, which holds the option. */
static void apply_flush_method() {
  using namespace outrider::durability;
  if (chosen_flush_method != kAllSync) chosen_flush_method = srv_file_flush_method;
  skips_needless_syncs = verify_no_fsync && chosen_flush_method == SRV_O_DIRECT_NO_FSYNC;
  srv_file_flush_method = skips_needless_syncs
                              ? ulong{SRV_O_DIRECT}
                              : upstream_flush_method(chosen_flush_method);
}
