// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace outrider {
namespace prefetch {

/** How many asynchronous reads may be in flight, server-wide.

A point read queues behind them in the device: behind 768 reads on four disks it
waits a second. So synchronous reads report their latency. One that took too long
cuts the depth to what would have been tolerable, and the depth creeps back as pages
are requested. A thread that gains from prefetch tolerates kSlowdown times the idle
latency. A bystander gains nothing, and tolerates only what an idle disk does too.

Updates race with each other; a lost one only delays the adjustment. */
class ReadDepth {
 public:
  enum : uint64_t {
    kMinimum = 8,
    kMinimumForBystanders = 2,
    kSlowdown = 4,
    /** Shorter waits say more about the scheduler than about the disk. */
    kNegligibleMicros = 2000,
    /** A read that another thread completes costs some context switches. */
    kHandOverMicros = 400,
    kRequestsPerStep = 16
  };

  size_t limit(size_t ceiling) const {
    return std::min<uint64_t>(ceiling, m_scaled_depth.load(kRelaxed) / kRequestsPerStep);
  }

  /** Whether it pays to overlap as few as two or three reads. By three reads in four, not
  their mean, which busy processors raise. */
  bool disk_is_slow() const { return m_slow_share.load(kRelaxed) > kWhole * 3 / 4; }

  void on_request(size_t ceiling) {
    const uint64_t next =
        std::min<uint64_t>(m_scaled_depth.load(kRelaxed) + 1, ceiling * kRequestsPerStep);
    m_scaled_depth.store(next, kRelaxed);
  }

  /** @param queued  asynchronous reads that were in flight when this one began */
  void on_synchronous_read(uint64_t micros, size_t queued, bool by_bystander) {
    const uint64_t idle = m_idle_micros.load(kRelaxed);
    if (queued == 0) return on_idle_read(micros, idle);

    const uint64_t margin = std::max(idle / 8, 2 * m_idle_deviation.load(kRelaxed));
    const uint64_t tolerable = std::max<uint64_t>(
        std::min(idle * kSlowdown, by_bystander ? idle + margin : UINT64_MAX),
        kNegligibleMicros);
    if (idle == 0 || micros <= tolerable) return;
    // At most halved, as a single slow read may have another cause.
    const uint64_t fitting = std::max<uint64_t>(queued * tolerable / micros, queued / 2);
    const uint64_t minimum = by_bystander ? kMinimumForBystanders : kMinimum;
    const uint64_t scaled = std::max(fitting, minimum) * kRequestsPerStep;
    if (queued > minimum && scaled < m_scaled_depth.load(kRelaxed))
      m_scaled_depth.store(scaled, kRelaxed);
  }

 private:
  static constexpr std::memory_order kRelaxed = std::memory_order_relaxed;
  enum : uint64_t { kWhole = 1024 };

  void on_idle_read(uint64_t micros, uint64_t idle) {
    const uint64_t slow = kWhole * (micros >= kHandOverMicros);
    m_slow_share.store(idle ? (m_slow_share.load(kRelaxed) * 15 + slow) / 16 : slow,
                       kRelaxed);
    if (idle == 0) return m_idle_micros.store(micros, kRelaxed);
    // Capped, so that one stall does not pass for the disk's nature.
    micros = std::min(micros, idle * 4 + 8);
    const uint64_t deviation = std::max(micros, idle) - std::min(micros, idle);
    m_idle_micros.store((idle * 7 + micros) / 8, kRelaxed);
    m_idle_deviation.store((m_idle_deviation.load(kRelaxed) * 7 + deviation) / 8,
                           kRelaxed);
  }

  /** The depth times kRequestsPerStep. */
  std::atomic<uint64_t> m_scaled_depth{128 * kRequestsPerStep};
  std::atomic<uint64_t> m_idle_micros{0};
  std::atomic<uint64_t> m_idle_deviation{0};
  std::atomic<uint64_t> m_slow_share{0};
};

}  // namespace prefetch
}  // namespace outrider
