// SPDX-License-Identifier: GPL-2.0-only
#pragma once

namespace outrider {

/** Says in the error log why a switch that is ON does nothing, once for each reason. */
void report_idle(const char *variable, const char *reason);

namespace binlog {
/** Call at the start, and when a switch that needs the binary log has changed. */
void report_missing_log();
}  // namespace binlog

}  // namespace outrider
