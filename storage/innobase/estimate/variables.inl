// SPDX-License-Identifier: GPL-2.0-only
// Part of ha_innodb.cc, because the plugin API makes its variables file-local.
#include "estimator.h"

enum : ulong { RANGE_ESTIMATOR_NODES, RANGE_ESTIMATOR_LEAVES };
static const char *range_estimator_names[] = {"nodes", "leaves", nullptr};
static TYPELIB range_estimator_typelib = {array_elements(range_estimator_names) - 1, "",
                                          range_estimator_names, nullptr};

static MYSQL_THDVAR_ENUM(range_estimator, PLUGIN_VAR_RQCMDARG,
                         "How the rows in a range are estimated: from node pages (nodes),"
                         " or by reading up to 11 leaf pages (leaves)",
                         nullptr, nullptr, RANGE_ESTIMATOR_NODES,
                         &range_estimator_typelib);

static MYSQL_THDVAR_BOOL(skip_needless_dives, PLUGIN_VAR_OPCMDARG,
                         "With innodb_range_estimator=nodes, do not estimate ranges when"
                         " FORCE INDEX leaves one way to run a single-table SELECT",
                         nullptr, nullptr, TRUE);

bool outrider::estimate::uses_nodes(THD *thd) {
  return THDVAR(thd, range_estimator) == RANGE_ESTIMATOR_NODES;
}

bool outrider::estimate::may_skip_dives(THD *thd) {
  return THDVAR(thd, skip_needless_dives);
}
