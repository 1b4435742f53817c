// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace outrider {
namespace prefetch {

/** How many asynchronous reads keep the disk busy, server-wide.

More would only queue in the device, in front of the next commit: behind 768 reads on four
disks it waits a second. So the depth is what the disk completes in queue_micros(). Times
are in microseconds. Updates of the idle latency race; a lost one only delays it. */
class ReadDepth {
 public:
  enum : uint64_t {
    kMinimum = 8,
    /** Shorter waits say more about the scheduler than about the disk. */
    kNegligibleMicros = 2000,
    /** A read that another thread completes costs some context switches. */
    kHandOverMicros = 400
  };

  size_t limit(size_t ceiling) const { return std::min(ceiling, m_depth.load(kRelaxed)); }

  uint64_t idle_micros() const { return m_idle_micros.load(kRelaxed); }

  /** How long the reads in flight may take to drain. */
  uint64_t queue_micros() const {
    return 2 * m_idle_micros.load(kRelaxed) + kNegligibleMicros;
  }

  /** Whether it pays to overlap as few as two or three reads. By three reads in four, not
  their mean, which busy processors raise. */
  bool disk_is_slow() const { return m_slow_share.load(kRelaxed) > kWhole * 3 / 4; }

  /** A synchronous read had no asynchronous one before it. */
  void on_idle_read(uint64_t micros) {
    const uint64_t idle = m_idle_micros.load(kRelaxed);
    const uint64_t slow = kWhole * (micros >= kHandOverMicros);
    m_slow_share.store(idle ? (m_slow_share.load(kRelaxed) * 15 + slow) / 16 : slow,
                       kRelaxed);
    // Capped, so that one stall does not pass for the disk's nature.
    m_idle_micros.store(idle ? (idle * 7 + std::min(micros, idle * 4 + 8)) / 8 : micros,
                        kRelaxed);
  }

  /** @param started  all reads so far, of which `in_flight` have not completed */
  void observe(uint64_t now, uint64_t started, size_t in_flight, size_t ceiling) {
    if (now < m_since.load(kRelaxed) + queue_micros()) return;
    const std::unique_lock<std::mutex> lock(m_mutex, std::try_to_lock);
    const uint64_t since = m_since.load(kRelaxed);
    if (!lock || now <= since) return;

    const uint64_t offered = m_in_flight + started - std::min(started, m_started);
    const uint64_t completed = offered - std::min<uint64_t>(offered, in_flight);
    const auto fitting = static_cast<size_t>(completed * queue_micros() / (now - since));
    const size_t depth = limit(ceiling);
    // Few completions tell of the disk only if it had more to do all the time.
    const size_t least = completed < m_in_flight ? depth / 2 : depth;
    m_depth.store(std::max<size_t>({kMinimum, least, std::min(fitting, 2 * depth)}),
                  kRelaxed);
    m_since.store(now, kRelaxed);
    m_started = started;
    m_in_flight = in_flight;
  }

 private:
  static constexpr std::memory_order kRelaxed = std::memory_order_relaxed;
  enum : uint64_t { kWhole = 1024 };

  std::atomic<size_t> m_depth{64};
  std::atomic<uint64_t> m_idle_micros{0};
  std::atomic<uint64_t> m_slow_share{0};

  /** Guards the changes to the start of the interval that is being observed. */
  std::mutex m_mutex;
  std::atomic<uint64_t> m_since{0};
  uint64_t m_started = 0;
  size_t m_in_flight = 0;
};

}  // namespace prefetch
}  // namespace outrider
