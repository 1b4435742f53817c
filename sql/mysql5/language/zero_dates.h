// SPDX-License-Identifier: GPL-2.0-only
/* In 5.7, NO_ZERO_DATE concerns text that is read as a date, and what is written to a
column. A zero date that is already stored passes through DATE() or COALESCE(), where
MariaDB makes NULL of it. Include this after sql_class.h. */
#pragma once

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

inline date_conv_mode_t date_checks(THD *thd, const Item *source) {
  const date_conv_mode_t checks = sql_mode_for_dates(thd);
  return is_57() && source->cmp_type() == TIME_RESULT ? checks & TIME_INVALID_DATES
                                                      : checks;
}

}  // namespace mysql5
}  // namespace outrider
