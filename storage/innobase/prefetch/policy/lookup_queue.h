// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>

namespace outrider {
namespace prefetch {

/** Where a lookup belongs in its reader's order. */
struct Place {
  enum : uint32_t { kNoLeaf = ~uint32_t{0} };

  /** Names the lookup when the reader reaches it. */
  uint64_t tag = 0;
  /** The number of the lookup, in an earlier queue, whose record led to this one. */
  uint64_t origin = 0;
  /** The leaf that held that record. */
  uint32_t leaf = kNoLeaf;
};

/** The lookups that a reader is going to make, and how far each stage has got with them.

Each has a number, which rises from front to back. The front one may be the current one,
which the reader is making now. A Step has a member function place(). */
template <class Step>
class LookupQueue {
 public:
  enum : size_t { kNotFound = ~size_t{0} };

  size_t size() const { return m_steps.size(); }
  size_t coming() const { return size() - m_has_current; }
  bool has_current() const { return m_has_current; }
  Step &operator[](size_t position) { return m_steps[position]; }
  const Step &operator[](size_t position) const { return m_steps[position]; }
  uint64_t number_at(size_t position) const { return m_front_number + position; }
  /** How many lookups have left the queue. */
  uint64_t retired() const { return m_retired; }

  /** So many steps, from the front, are past each stage. */
  size_t requested = 0;
  size_t followed = 0;
  size_t scouted = 0;

  void push(Step step) {
    m_steps.push_back(std::move(step));
    m_was_long |= size() > kLong;
  }

  void make_front_current() {
    assert(size());
    m_has_current = true;
  }

  /** The reader is making a lookup that was not foreseen. What the others have led to
  must be forgotten, since this one's results come before it. */
  void adopt(Step step) {
    assert(!m_has_current);
    m_steps.push_front(std::move(step));
    m_front_number--;
    m_has_current = true;
    requested++;
    followed = scouted = 0;
  }

  void pop() {
    m_steps.pop_front();
    m_front_number++;
    m_retired++;
    m_has_current = false;
    for (size_t *stage : {&requested, &followed, &scouted}) *stage -= *stage != 0;
    if (m_was_long && m_steps.empty()) {
      // A deque keeps its index, which each finished partition would hold on to.
      std::deque<Step>().swap(m_steps);
      m_was_long = false;
    }
  }

  /** @return the position of the lookup that the reader begins, which may be the current
  one again */
  size_t find(uint64_t tag, uint64_t origin) const {
    const auto is_at = [&](size_t position) {
      return position < size() && m_steps[position].place().tag == tag &&
             m_steps[position].place().origin == origin;
    };
    if (m_has_current && is_at(1)) return 1;
    for (size_t position = 0; position < size(); position++) {
      if (is_at(position)) return position;
      if (m_steps[position].place().origin > origin) break;
    }
    return kNotFound;
  }

  /** Each of these counts the steps at the front that the reader has left behind. */
  size_t before_origin(uint64_t origin) const {
    size_t count = 0;
    while (count < size() && m_steps[count].place().origin < origin) count++;
    return count;
  }

  size_t before_tag(uint64_t tag) const {
    size_t count = 0;
    while (count < size() && m_steps[count].place().tag < tag) count++;
    return count;
  }

  size_t before_record(const Place &record) const {
    for (size_t count = 0; count < size() && m_steps[count].place().leaf == record.leaf;
         count++)
      if (m_steps[count].place().tag == record.tag) return count;
    return 0;
  }

  size_t through_leaf(uint64_t origin, uint32_t leaf) const {
    size_t count = 0;
    for (size_t i = 0; i < size() && m_steps[i].place().origin <= origin; i++) {
      if (m_steps[i].place().leaf == leaf)
        count = i + 1;
      else if (count)
        break;
    }
    return count;
  }

 private:
  enum : size_t { kLong = 64 };

  std::deque<Step> m_steps;
  /** Leaves numbers below it for adopt(). */
  uint64_t m_front_number = uint64_t{1} << 32;
  uint64_t m_retired = 0;
  bool m_has_current = false;
  bool m_was_long = false;
};

}  // namespace prefetch
}  // namespace outrider
