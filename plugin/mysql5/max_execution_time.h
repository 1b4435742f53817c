// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class THD;

namespace outrider {
namespace mysql5 {

/** Call before THD::set_query_timer(), which then leaves a timer that runs alone. */
void limit_select_time(THD *thd);

}  // namespace mysql5
}  // namespace outrider
