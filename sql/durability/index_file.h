// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the list of binary logs whole through a power cut. All hold LOCK_index, or run
before other threads do. */
#pragma once

#include <my_sys.h>

namespace outrider {
namespace binlog {

/** Drops the entries before offset by a rename. Upstream moves the rest up in place, and
a cut can leave old entries or zeros behind them, which hide every log that is added
later.
@return false if nothing was changed, as on a full disk */
bool replace_index(IO_CACHE *index, const char *name, my_off_t offset);

/** Call before RESET MASTER deletes the logs, and when the index has followed. */
void note_reset(bool in_progress);

/** Cuts the zeros of an unfinished append, and the entries whose logs an interrupted
RESET MASTER has deleted. @return whether that failed */
bool repair_index();

}  // namespace binlog
}  // namespace outrider
