// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <atomic>
#include <cstddef>

namespace outrider {
namespace prefetch {

/** How many other threads a reader has lately found waiting for pages. A moving average,
whose updates may race. */
class Company {
 public:
  void on_read(size_t others_waiting) {
    const size_t scaled = m_scaled.load(std::memory_order_relaxed);
    m_scaled.store(scaled - scaled / kReads + others_waiting * kScale / kReads,
                   std::memory_order_relaxed);
  }

  /** Whether the processors have work without a scan that runs ahead of a quick disk. */
  bool occupies(size_t processors) const {
    return m_scaled.load(std::memory_order_relaxed) > processors * kScale * 5 / 8;
  }

 private:
  enum : size_t { kReads = 32, kScale = 1024 };
  std::atomic<size_t> m_scaled{0};
};

}  // namespace prefetch
}  // namespace outrider
