// SPDX-License-Identifier: GPL-2.0-only
// 5.7 rounds fractions of a second under every sql_mode. Include it after sql_class.h.
#pragma once

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

inline time_round_mode_t round_mode(const THD *thd) {
  return is_57() ? TIME_FRAC_ROUND : thd->temporal_round_mode();
}

/** How many digits of a second a value keeps on its way into a DATE column. */
inline unsigned digits_before_date() { return is_57() ? TIME_SECOND_PART_DIGITS : 0; }

/** A replica or a replay then rounds too, whatever its own mode. */
inline sql_mode_t sql_mode_to_log(const THD *thd) {
  return thd->variables.sql_mode | (is_57() ? MODE_TIME_ROUND_FRACTIONAL : 0);
}

}  // namespace mysql5
}  // namespace outrider
