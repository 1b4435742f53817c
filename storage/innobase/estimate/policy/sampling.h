// SPDX-License-Identifier: GPL-2.0-only
// Which few pages stand for the many in a range.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace outrider {
namespace estimate {

enum : size_t {
  kMostSamples = 3,
  /** Upstream counts a range of up to so many leaves exactly, and does not double it. */
  kMostCountedLeaves = 10
};

/** @return how many of a range's first leaves are certain to be read for its estimate */
inline size_t leading_leaves_read(size_t leaves) {
  if (leaves <= kMostSamples) return leaves;
  return leaves <= kMostCountedLeaves ? 1 : 0;
}

/** A page, and how many pages it stands for. */
struct Sample {
  uint32_t page_no;
  double weight;
  /** How many bits the distance from its first key to the next page's has; 0: unknown. */
  unsigned key_span_bits;
};

/** Adds the pages in the middle of `count` equal parts of the candidates. */
inline void add_evenly(const std::vector<Sample> &candidates, size_t count,
                       std::vector<Sample> &chosen) {
  if (candidates.size() <= count) {
    chosen.insert(chosen.end(), candidates.begin(), candidates.end());
    return;
  }
  double total = 0;
  for (const Sample &candidate : candidates) total += candidate.weight;
  const double part = total / static_cast<double>(count);
  double middle = part / 2;
  double passed = 0;
  for (const Sample &candidate : candidates) {
    double weight = 0;
    for (passed += candidate.weight; middle < passed; middle += part) weight += part;
    if (weight > 0)
      chosen.push_back({candidate.page_no, weight, candidate.key_span_bits});
  }
}

/** Chooses at most kMostSamples pages that together weigh what the candidates do.

Where some pages span far more keys than others, they probably hold more rows, and
each kind gets a sample however rare it is. If that guess is wrong it costs nothing,
as every sample still stands for just the pages of its own kind. */
inline std::vector<Sample> choose_samples(const std::vector<Sample> &candidates) {
  unsigned least = ~0U;
  unsigned most = 0;
  for (const Sample &candidate : candidates) {
    if (!candidate.key_span_bits) continue;
    least = std::min(least, candidate.key_span_bits);
    most = std::max(most, candidate.key_span_bits);
  }
  std::vector<Sample> chosen;
  if (candidates.size() <= kMostSamples || !most || most - least < 3) {
    add_evenly(candidates, kMostSamples, chosen);
    return chosen;
  }

  std::vector<Sample> kinds[2];
  size_t kind = 0;
  for (const Sample &candidate : candidates) {
    // A page of unknown span goes with the one before it.
    if (candidate.key_span_bits) kind = 2 * candidate.key_span_bits > least + most;
    kinds[kind].push_back(candidate);
  }
  const size_t common = kinds[1].size() > kinds[0].size();
  add_evenly(kinds[common], kMostSamples - 1, chosen);
  add_evenly(kinds[1 - common], 1, chosen);
  return chosen;
}

}  // namespace estimate
}  // namespace outrider
