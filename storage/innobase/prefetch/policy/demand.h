// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <atomic>
#include <cstdint>

namespace outrider {
namespace prefetch {

/** When sessions last wanted to prefetch, or were neighbours, in microseconds. A session
is not its own neighbour, so the last two are kept. Updates race; the next one puts that
right. */
class Demand {
 public:
  void note(uint64_t session, uint64_t now) {
    const uint64_t last = m_last.load(kRelaxed);
    if (m_session.load(kRelaxed) != session) {
      m_session.store(session, kRelaxed);
      m_last_of_another.store(last, kRelaxed);
    } else if (now < last + kResolution) {
      return;
    }
    m_last.store(now, kRelaxed);
  }

  uint64_t last_of_others(uint64_t session) const {
    return (m_session.load(kRelaxed) == session ? m_last_of_another : m_last)
        .load(kRelaxed);
  }

 private:
  static constexpr std::memory_order kRelaxed = std::memory_order_relaxed;
  enum : uint64_t { kResolution = 1000 };

  std::atomic<uint64_t> m_session{0};
  std::atomic<uint64_t> m_last{0};
  std::atomic<uint64_t> m_last_of_another{0};
};

}  // namespace prefetch
}  // namespace outrider
