// SPDX-License-Identifier: GPL-2.0-only
// Part of ha_innodb.cc, because the plugin API makes its variables file-local.
#include "data_syncs.h"
#include "flush_method.h"

/** What innodb_flush_method shows. */
static ulong chosen_flush_method;
static my_bool verify_no_fsync;

static MYSQL_SYSVAR_BOOL(
    verify_no_fsync, verify_no_fsync, PLUGIN_VAR_OPCMDARG | PLUGIN_VAR_READONLY,
    "Under innodb_flush_method=O_DIRECT_NO_FSYNC, skip only the syncs"
    " that are not needed. With OFF a power cut can corrupt tables",
    nullptr, nullptr, TRUE);

/** Takes the option as upstream has adjusted it. @return what upstream's code is to do */
static ulong apply_flush_method(ulong adjusted) {
  using namespace outrider::durability;
  if (chosen_flush_method != kAllSync) chosen_flush_method = adjusted;
  skips_needless_syncs = verify_no_fsync && chosen_flush_method == kDirectNoFsync;
  return skips_needless_syncs ? kDirect : upstream_flush_method(chosen_flush_method);
}
