// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "engine.h"

namespace outrider {

/** For sources that can be read again from any point.
@param push  queues the search that is so many places after the current one, and
             returns false if there is none */
template <class Push>
void announce(handler &file, KeySource source, uint64_t current_tag, Push push) {
  KeyQueue *queue = prefetch_engine->queue(file, source);
  if (!queue) return;
  queue->reach(current_tag);
  size_t wanted = queue->wanted();
  while (wanted && !queue->full() && push(*queue, queue->size())) wanted--;
  queue->request();
}

}  // namespace outrider
