// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <my_global.h>

namespace outrider {
namespace carry {

extern my_bool discard;
extern ulonglong bytes_restored;

/** Call before the binary log's own recovery.
@return true if redo may hold its tail and was not read, so the server must not start */
bool refuse_unreplayed_log();

}  // namespace carry
}  // namespace outrider
