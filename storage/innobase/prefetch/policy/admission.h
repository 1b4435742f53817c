// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "neighbours.h"
#include "read_depth.h"

namespace outrider {
namespace prefetch {

inline size_t room_below(size_t limit, size_t used) {
  return limit - std::min(limit, used);
}

/** The server's page reads at one moment. */
struct Reads {
  uint64_t started;
  /** The asynchronous ones, and how many of them there may be. */
  size_t in_flight;
  size_t ceiling;
};

/** Decides how many reads a stream may start, alone and beside neighbours. */
struct Admission {
  size_t limit(uint64_t now, size_t ceiling) const {
    const size_t alone = read_depth.limit(ceiling);
    return neighbours.are_present(now) ? std::min(alone, neighbours.depth()) : alone;
  }

  /** @param ahead      the stream's pages that its reader has not reached
  @param own_reads  1 if the reader is about to fetch a page itself
  @param yields     false if the only neighbour is the stream's own session */
  size_t room(uint64_t now, const Reads &reads, size_t ahead, size_t own_reads,
              bool yields = true) {
    read_depth.observe(now, reads.started, reads.in_flight, reads.ceiling);
    const size_t depth =
        yields ? limit(now, reads.ceiling) : read_depth.limit(reads.ceiling);
    // With a large store of pages, a reader would keep a processor busy in the baseline.
    if (yields && neighbours.are_present(now))
      return std::min(room_below(depth, reads.in_flight + own_reads),
                      room_below(2 * depth, ahead));
    const size_t assured = std::min(room_below(kAssuredPages, ahead),
                                    room_below(reads.ceiling, reads.in_flight));
    return std::max(assured, room_below(depth, reads.in_flight));
  }

  void notice_neighbour(uint64_t now) {
    neighbours.notice(now, read_depth.queue_micros());
  }

  void on_neighbour_wait(Neighbours::Wait kind, uint64_t begin, uint64_t end,
                         size_t ceiling) {
    neighbours.on_wait(kind, begin, end, read_depth.queue_micros(),
                       read_depth.limit(ceiling));
  }

  /** For each stream, so that a scan that fills the depth does not shut it out. */
  enum : size_t { kAssuredPages = 2 };

  ReadDepth read_depth;
  Neighbours neighbours;
};

}  // namespace prefetch
}  // namespace outrider
