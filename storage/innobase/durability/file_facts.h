// SPDX-License-Identifier: GPL-2.0-only
/* What the kernel says about an open file. */
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace outrider {
namespace durability {

/** @return why a finished overwrite of this file may not be on the disk, or null */
const char *why_overwrites_need_syncs(int file);

using Range = std::pair<uint64_t, uint64_t>;

/** @return some of the parts of a span that can be overwritten with no allocation */
std::vector<Range> written_extents(int file, Range span);

}  // namespace durability
}  // namespace outrider
