// SPDX-License-Identifier: GPL-2.0-only
#include "pool_load.h"

#include <chrono>
#include <thread>

#include "shared.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

void pace_pool_load() {
  // The reads in flight end by themselves, but other work may keep taking their places.
  const unsigned kMostPauses = 400;
  for (unsigned i = 0;
       i < kMostPauses && global_pages() && !traffic::room_for_pool_load(); i++)
    std::this_thread::sleep_for(std::chrono::microseconds(250));
}

}  // namespace prefetch
}  // namespace outrider
