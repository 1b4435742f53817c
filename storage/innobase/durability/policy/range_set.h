// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>

namespace outrider {
namespace durability {

/** Byte ranges [begin, end). When full it ignores a range that joins no other. */
class RangeSet {
 public:
  explicit RangeSet(size_t capacity) : m_capacity(capacity) {}

  bool contains(uint64_t begin, uint64_t end) const {
    const auto next = m_ends.upper_bound(begin);
    return next != m_ends.begin() && std::prev(next)->second >= end;
  }

  void add(uint64_t begin, uint64_t end) {
    auto range = m_ends.upper_bound(begin);
    if (range != m_ends.begin() && std::prev(range)->second >= begin) --range;
    for (; range != m_ends.end() && range->first <= end; range = m_ends.erase(range)) {
      begin = std::min(begin, range->first);
      end = std::max(end, range->second);
    }
    if (m_ends.size() < m_capacity) m_ends.emplace(begin, end);
  }

 private:
  size_t m_capacity;
  std::map<uint64_t, uint64_t> m_ends;
};

}  // namespace durability
}  // namespace outrider
