// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <cstddef>

namespace outrider {
namespace prefetch {

/** How many of the recent candidates got past a filter.

Conditions are not evaluated ahead, since that has side effects. So prefetching
behind a filter reads the rejected candidates' pages too, and is done only while
that at most triples the reads. */
class PassRate {
 public:
  void observe(size_t candidates, size_t passed) {
    m_candidates += candidates;
    m_passed += passed;
    while (m_candidates > kMemory) {
      m_candidates /= 2;
      m_passed /= 2;
    }
  }

  bool worth_prefetching() const {
    return m_candidates <= 3 * m_passed + kBenefitOfDoubt;
  }

 private:
  enum : size_t { kMemory = 256, kBenefitOfDoubt = 4 };

  size_t m_candidates = 0;
  size_t m_passed = 0;
};

}  // namespace prefetch
}  // namespace outrider
