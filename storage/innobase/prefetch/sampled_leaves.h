// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <vector>

#include "univ.i"
#include "page0page.h"
#include "ut0rnd.h"

namespace outrider {
namespace prefetch {

/** Draws all the samples of one pass of ANALYZE at once, so that their pages can be read
together. The draws are those that the pass would have made, in the same order. */
class SampledLeaves {
 public:
  /** @param groups      the place in the level of each group's last pointer
  @param first_page  the level's leftmost page, which the caller has latched */
  template <class Groups>
  SampledLeaves(dict_index_t &index, const page_t *first_page, const Groups &groups,
                uint64_t n_groups, uint64_t n_samples)
      : m_index(index), m_page_no(page_get_page_no(first_page)) {
    for (uint64_t i = 0; i < n_samples; i++) {
      const uint64_t left = n_groups * i / n_samples;
      const uint64_t right = n_groups * (i + 1) / n_samples - 1;
      m_draws.push_back(ut_rnd_interval(right - left));
      m_places.push_back(groups[left + m_draws.back()]);
    }
  }

  /** The pass is about to dive for this sample. It holds the index's lock, so the node
  pages stand still.
  @return the sample's random number */
  ulint draw(size_t sample);

 private:
  dict_index_t &m_index;
  std::vector<ulint> m_draws;
  std::vector<uint64_t> m_places;
  /** The next sample to request, and the node page to look for it from. */
  size_t m_next = 1;
  uint32_t m_page_no;
  uint64_t m_pointers_before_page = 0;
};

}  // namespace prefetch
}  // namespace outrider
