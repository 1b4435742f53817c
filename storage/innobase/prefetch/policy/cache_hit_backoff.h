// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <cstddef>

namespace outrider {
namespace prefetch {

/** Whether looking ahead is worth its processor time.

The unit is one lookup. A page that turns out to be absent earns about as many lookups as
the wait for it would have cost, so a stream goes on for as long as it pays for itself. It
gives up on cached data, and tries again at the next miss. */
class CacheHitBackoff {
 public:
  bool has_credit() const { return m_credit != 0; }

  void on_miss() { m_credit = std::max<size_t>(m_credit, kTrial); }

  void found_absent(bool disk_is_slow) {
    const size_t worth = disk_is_slow ? kSlowRead : kTrial;
    m_credit = std::min(m_credit + worth, 2 * worth);
  }

  void spend(size_t lookups) { m_credit -= std::min(m_credit, lookups); }

 private:
  enum : size_t { kTrial = 64, kSlowRead = 1024 };

  size_t m_credit = 0;
};

}  // namespace prefetch
}  // namespace outrider
