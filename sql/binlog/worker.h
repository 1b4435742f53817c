// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace outrider {

/** A thread that takes one step when woken, and then rests for as long as the step says.
It starts with the first wake(). Wake-ups that come meanwhile count as one. */
class Worker {
 public:
  using Clock = std::chrono::steady_clock;

  Worker(const char *name, std::function<Clock::duration()> step)
      : m_name(name), m_step(std::move(step)) {}
  ~Worker() { stop(); }

  /** Never waits for a step. @return false if the thread cannot be started */
  bool wake();
  void stop();

 private:
  void run();

  const char *const m_name;
  const std::function<Clock::duration()> m_step;
  std::mutex m_mutex;
  std::condition_variable m_changed;
  bool m_woken = false;
  bool m_stopping = false;
  std::thread m_thread;
};

}  // namespace outrider
