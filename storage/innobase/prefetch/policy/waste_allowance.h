// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>

namespace outrider {
namespace prefetch {

/** Stops a stream that requests mostly pages which its reader does not use.

That happens behind a condition that cannot be tested early. Each page that is used pays
for two that are not, so prefetch at most triples the reads. A stream that was stopped
tries again after many misses, in case the condition has begun to pass. */
class WasteAllowance {
 public:
  void on_used() { add(2 * kPage); }
  void on_wasted() { add(-kPage); }
  void on_miss() {
    if (is_spent()) add(1);
  }

  bool is_spent() const { return m_balance <= 0; }

 private:
  enum : int { kPage = 32, kMost = 64 * kPage, kLeast = -8 * kPage };

  void add(int amount) {
    m_balance = std::max<int>(kLeast, std::min<int>(kMost, m_balance + amount));
  }

  int m_balance = 4 * kPage;
};

}  // namespace prefetch
}  // namespace outrider
