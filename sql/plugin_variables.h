// SPDX-License-Identifier: GPL-2.0-only
/* A session copies the global values of all plugins' variables when it first uses any.
Until then SET GLOBAL still reaches it, so a hook that every statement runs must not be
that use. */
#pragma once

#include "mariadb.h"
#include "sql_class.h"

namespace outrider {

/** For THDVAR: the session if it has its copy, and otherwise null, for the global values.
 */
inline THD *if_has_variables(THD *thd) {
  return thd->variables.dynamic_variables_ptr ? thd : nullptr;
}

}  // namespace outrider
