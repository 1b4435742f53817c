// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "set_var.h"

#include "version.h"

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

bool shows_57;

void choose_version() {
  if (!is_57()) return;
  const bool is_given =
      get_sys_var_value_origin(&server_version_ptr) != sys_var::COMPILE_TIME;
  shows_57 = !is_given || !strcasestr(server_version, "mariadb");
  if (is_given) return;
  static char plain[] = "5.7.44-outrider", logging[] = "5.7.44-outrider-log";
  server_version_ptr = strstr(server_version, "-log") ? logging : plain;
}

}  // namespace mysql5
}  // namespace outrider
