// SPDX-License-Identifier: GPL-2.0-only
// The signal that starts all prefetching: this thread had to wait for a page.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace outrider {
namespace prefetch {

/** Synchronous page reads of this thread. Not thread_local, which costs a call. */
extern __thread uint64_t misses;

/** Lives while a thread waits for a page that is already on its way. Prefetch makes that
common, and a spin that no disk can beat would take the processor from the completions. */
class AwaitedRead {
 public:
  AwaitedRead();
  AwaitedRead(const AwaitedRead &) = delete;
  AwaitedRead &operator=(const AwaitedRead &) = delete;
  ~AwaitedRead();

 private:
  std::chrono::steady_clock::time_point m_start;
};

/** Lives for the duration of a synchronous page read. */
class SynchronousRead {
 public:
  SynchronousRead();
  SynchronousRead(const SynchronousRead &) = delete;
  SynchronousRead &operator=(const SynchronousRead &) = delete;
  ~SynchronousRead();

 private:
  size_t m_queued;
  std::chrono::steady_clock::time_point m_start;
};

}  // namespace prefetch
}  // namespace outrider
