// SPDX-License-Identifier: GPL-2.0-only
/* One sync for a commit group. group.cc tells how. */
#pragma once

#include <my_sys.h>

#include <cstdint>

class THD;
struct st_mysql_show_var;

namespace outrider {
namespace carry {

/** Why a group takes upstream's path. */
enum Fallback {
  kDdl,
  kXa,
  kEngine,
  kSize,
  kGalera,
  kSettings,
  kSpace,
  kBacklog,
  kVolume,
  kNone
};

extern st_mysql_show_var counters[];

Fallback fallback_of_transaction(THD *thd);
/** In log.cc, which alone knows the caches. */
uint64_t cached_bytes(THD *thd);

/** Call before the leader takes LOCK_log. */
void before_group();

// The rest are called under LOCK_log.

/** Of the group that is being synced. */
uint64_t unpublished_bytes();

/** Call before the group's first byte is written. May release LOCK_log meanwhile. */
void begin_group(IO_CACHE *log, Fallback fallback, uint64_t cached_bytes, size_t commits);
/** Call once the cache is flushed. May release LOCK_log meanwhile.
@return whether the group was carried, and so is durable and in the file */
bool finish_group(IO_CACHE *log);
/** Call after each flush that was not carried. */
void note_flush(IO_CACHE *log, bool synced);
/** begin_group() does this itself; call it for a write that bypasses group commit. */
void count_fallback(Fallback fallback);

}  // namespace carry
}  // namespace outrider
