// SPDX-License-Identifier: GPL-2.0-only
#include "durability/policy/range_set.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace {

using outrider::durability::RangeSet;

TEST(RangeSet, AgreesWithABitmap) {
  std::mt19937 random(1);
  RangeSet set(1000);
  std::vector<bool> bits(2000);
  for (int round = 0; round < 20000; round++) {
    const size_t begin = random() % 1980, end = begin + 1 + random() % 20;
    const auto first = bits.begin() + begin, last = bits.begin() + end;
    ASSERT_EQ(set.contains(begin, end), std::find(first, last, false) == last);
    if (round % 50) continue;
    set.add(begin, end);
    std::fill(first, last, true);
  }
}

TEST(RangeSet, WhenFullItOnlyGrowsWhatItHas) {
  RangeSet set(1);
  set.add(0, 10);
  set.add(20, 30);
  EXPECT_FALSE(set.contains(20, 21));
  set.add(10, 15);
  EXPECT_TRUE(set.contains(0, 15));
}

}  // namespace
