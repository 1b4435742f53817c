// SPDX-License-Identifier: GPL-2.0-only
#pragma once

namespace outrider {
namespace prefetch {

/** Waits until the disk has room for one more page of the buffer pool load. Upstream
fills every read slot, which would leave a query's prefetch none until the load ends. */
void pace_pool_load();

}  // namespace prefetch
}  // namespace outrider
