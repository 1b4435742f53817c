// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "sql_class.h"

#include "interruption.h"

/** json_scan_next() calls this when it gives up. Its library knows no session. */
extern "C" void (*json_on_kill)();

namespace outrider {

bool fail_if_interrupted(THD *thd) {
  const killed_state reason = killed_mask_hard(thd->killed);
  if (reason < KILL_QUERY || reason == ABORT_QUERY) return false;
  if (!thd->is_error()) thd->send_kill_message();
  return true;
}

void report_interruption() { fail_if_interrupted(current_thd); }

static const struct JsonHook {
  JsonHook() { json_on_kill = report_interruption; }
} json_hook;

}  // namespace outrider
