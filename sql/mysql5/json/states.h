// SPDX-License-Identifier: GPL-2.0-only
// The SQLSTATE of MySQL's errors about JSON, whose numbers upstream does not use. It is
// C.
#pragma once

/** @return 0 for any other error */
static inline const char *outrider_json_state(unsigned code) {
  switch (code) {
    case 3140:
    case 3141:
    case 3144:
    case 3146:
    case 3151:
    case 3157:
    case 3158:
      return "22032";
    case 3143:
    case 3149:
    case 3152:
    case 3153:
    case 3154:
    case 3165:
      return "42000";
    case 3155:
      return "22003";
    case 3156:
      return "22018";
    default:
      return 0;
  }
}
