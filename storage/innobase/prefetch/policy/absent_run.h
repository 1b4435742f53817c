// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <cstdint>

namespace outrider {
namespace prefetch {

/** Notices a long run of absent pages that lie next to each other in their file.

Upstream's read-ahead would fetch most of such a run at no cost, so finding one of its
pages ahead of time saves only a part of a wait. */
class AbsentRun {
 public:
  /** @return how many such pages save one wait */
  int pages_for_a_wait(uint32_t page_no) {
    m_length = page_no == m_last + 1 ? m_length + 1 : 0;
    m_last = page_no;
    return m_length >= kLong ? kNeighboursPerWait : 1;
  }

 private:
  enum : int { kLong = 16, kNeighboursPerWait = 4 };

  uint32_t m_last = 0, m_length = 0;
};

}  // namespace prefetch
}  // namespace outrider
