// SPDX-License-Identifier: GPL-2.0-only
// For a plugin that searches a list of keys through the handler, with no optimizer.
#pragma once

#include "announce.h"

namespace outrider {

/** Key number `current` of `count` is about to be built and searched for.
@param build  writes the key of a given number to `buffer`, and returns its length */
template <class Build>
void before_listed_key(handler &file, const uchar *buffer, size_t n_parts, size_t current,
                       size_t count, Build build) {
  if (!takes_hints(file)) return;
  announce(file, kRangeList, current, [&](KeyQueue &queue, size_t ahead) {
    const size_t number = current + 1 + ahead;
    if (number >= count) return false;
    KEY_MULTI_RANGE range{};
    range.start_key = {buffer, static_cast<uint>(build(number)),
                       make_prev_keypart_map(n_parts), HA_READ_KEY_EXACT};
    range.range_flag = EQ_RANGE;
    queue.push_range(file, file.active_index, range, number);
    return true;
  });
}

}  // namespace outrider
