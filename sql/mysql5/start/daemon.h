// SPDX-License-Identifier: GPL-2.0-only
// --daemonize: the command returns once the server is ready, or with its failure.
#pragma once

namespace outrider {
namespace mysql5 {

/** Returns only in the new process. Call it before any thread exists. */
void daemonize();

/** Lets the command return. Does nothing unless the server is a daemon. */
void report_ready();

}  // namespace mysql5
}  // namespace outrider
