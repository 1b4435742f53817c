// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "fil0fil.h"

namespace outrider {
namespace durability {

/** The position of "allsync" in innodb_flush_method_names. */
constexpr ulong kAllSync = SRV_O_DIRECT_NO_FSYNC + 1;

/** Upstream's O_DSYNC does what allsync asks: direct data, and redo written through. */
inline ulong upstream_flush_method(ulong chosen) {
  return chosen == kAllSync ? ulong{SRV_O_DSYNC} : chosen;
}

}  // namespace durability
}  // namespace outrider
