// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <my_global.h>

namespace outrider {
namespace durability {

/** Positions in innodb_flush_method_names. */
constexpr ulong kDsync = 1, kDirect = 4, kDirectNoFsync = 5, kAllSync = 6;

/** Upstream's O_DSYNC does what allsync asks: direct data, and redo written through. */
inline ulong upstream_flush_method(ulong chosen) {
  return chosen == kAllSync ? kDsync : chosen;
}

}  // namespace durability
}  // namespace outrider
