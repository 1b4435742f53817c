// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the list of logs whole through a power cut or an edit. All hold LOCK_index, or
run before other threads do. */
#pragma once

#include <my_sys.h>

namespace outrider {
namespace binlog {

/** Call before the index of binary or relay logs is opened. It is rewritten if it has
anything that would hide a log. @return whether it must not be used */
bool tidy_index(const char *name, bool is_relay_log);

/** Drops the entries before offset by a rename. Upstream moves the rest up in place, and
a cut can leave old entries or zeros behind them, which hide every log that is added
later.
@return false if nothing was changed, as on a full disk */
bool replace_index(IO_CACHE *index, const char *name, my_off_t offset);

}  // namespace binlog
}  // namespace outrider
