// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <cstddef>

namespace outrider {
namespace prefetch {

/** How many requested pages a stream may have ahead of its reader.

The window is earned: it is never larger than the number of pages that were
put to use, so a reader that stops early (LIMIT) wastes at most as much as it
needed. One more page for each page used doubles it with every round trip. */
class Window {
 public:
  enum : size_t {
    kInitial = 4,
    kEarly = 12,
    /** Uses that earn nothing, because InnoDB fetches 8 rows beyond a LIMIT. */
    kUnearned = 8
  };

  explicit Window(size_t limit) : m_limit(limit) {}

  size_t size() const {
    const size_t earned = m_credit > kUnearned ? m_credit - kUnearned : 0;
    return std::min(m_limit, std::max<size_t>(kInitial, earned));
  }

  /** For readers that are unlikely to stop early. */
  void open_early() { m_credit = kEarly + kUnearned; }

  /** For readers that cannot stop early. */
  void open_fully() { m_credit = m_limit + kUnearned; }

  void used(size_t pages) { m_credit = std::min(m_credit + pages, m_limit + kUnearned); }

  /** Costs a quarter of what a use earns, as a filter is expected to skip some. */
  void wasted(size_t pages) {
    m_unpaid_waste += pages;
    m_credit -= std::min(m_credit, m_unpaid_waste / 4);
    m_unpaid_waste %= 4;
  }

  /** The pool dropped a page before its use, with `ahead` pages outstanding. */
  void evicted(size_t ahead) { m_credit = std::min(m_credit, ahead / 2 + kUnearned); }

 private:
  size_t m_limit;
  size_t m_credit = 0;
  size_t m_unpaid_waste = 0;
};

}  // namespace prefetch
}  // namespace outrider
