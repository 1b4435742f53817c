// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <my_global.h>
#include <mysql/plugin.h>

namespace outrider {

/** A status variable whose value a function gives. */
template <size_t (*value)()>
st_mysql_show_var show_value(const char *name) noexcept {
  const mysql_show_var_func show = [](THD *, st_mysql_show_var *variable, void *buffer,
                                      system_status_var *, enum_var_type) {
    *static_cast<ulonglong *>(buffer) = value();
    variable->type = SHOW_ULONGLONG;
    variable->value = buffer;
    return 0;
  };
  return {name, reinterpret_cast<void *>(show), SHOW_SIMPLE_FUNC};
}

}  // namespace outrider
