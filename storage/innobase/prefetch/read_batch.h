// SPDX-License-Identifier: GPL-2.0-only
// Included by tpool, so it needs nothing of InnoDB.
#pragma once

namespace outrider {
namespace prefetch {

/** While one lives, the reads that this thread starts through io_uring go to the kernel
together, at its end. That saves system calls, and lets the kernel merge reads of
neighbouring pages.

A read that is held back keeps its page latched, so the thread must wait for no page
meanwhile. It may wait for a free block or a read slot: neither depends on these few
reads, as all threads together hold back no more than half of the fewest slots. */
class ReadBatch {
 public:
  /** The ring's side. */
  class Ring {
   public:
    virtual void submit_held_reads() = 0;

   protected:
    ~Ring() = default;
  };

  ReadBatch() { state().depth++; }
  ReadBatch(const ReadBatch &) = delete;
  ReadBatch &operator=(const ReadBatch &) = delete;
  ~ReadBatch() {
    if (--state().depth == 0) submit();
  }

  static bool is_open() { return state().depth != 0; }

  /** For the ring, when it has queued a read.
  @param queued  the reads of all threads that are unsubmitted
  @return whether it should leave the read unsubmitted */
  static bool holds_back(Ring &ring, unsigned queued) {
    const bool holds = state().depth && state().held < kMostHeld && queued < kMostInRing;
    state().held = holds ? state().held + 1 : 0;
    state().ring = &ring;
    return holds;
  }

  /** For a thread that is about to wait for a page after all. */
  static void submit() {
    if (state().held) state().ring->submit_held_reads();
    state().held = 0;
  }

 private:
  enum : unsigned { kMostHeld = 32, kMostInRing = 128 };

  struct State {
    unsigned depth;
    unsigned held;
    Ring *ring;
  };

  static State &state() {
    static __thread State of_thread;
    return of_thread;
  }
};

}  // namespace prefetch
}  // namespace outrider
