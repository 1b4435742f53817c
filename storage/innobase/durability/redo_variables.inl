// SPDX-License-Identifier: GPL-2.0-only
// Part of ha_innodb.cc, because the plugin API makes its variables file-local.
#include "redo_zeros.h"
#include "show_value.h"

static MYSQL_SYSVAR_BOOL(log_file_zero_fill, outrider::durability::zero_fill_redo,
                         PLUGIN_VAR_OPCMDARG,
                         "Write zeros over a new redo log, which makes the syncs of its"
                         " first lap cheaper",
                         nullptr, nullptr, TRUE);
