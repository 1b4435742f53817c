// SPDX-License-Identifier: GPL-2.0-only
#include <gtest/gtest.h>

#include <random>

#include "estimate/policy/density.h"
#include "estimate/policy/sampling.h"

namespace outrider::estimate {
namespace {

double weight_of(const std::vector<Sample> &samples) {
  double weight = 0;
  for (const Sample &sample : samples) weight += sample.weight;
  return weight;
}

std::vector<Sample> pages(uint32_t count, unsigned key_span_bits) {
  std::vector<Sample> result;
  for (uint32_t page_no = 0; page_no < count; page_no++)
    result.push_back({page_no, 1, key_span_bits});
  return result;
}

TEST(Sampling, KeepsTheWeightInAtMostThreeDistinctPages) {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; round++) {
    std::vector<Sample> candidates = pages(random() % 40, 0);
    for (Sample &candidate : candidates) {
      candidate.weight = random() % 9 ? 1 : 1 + random() % 100000 / 7.0;
      candidate.key_span_bits = round % 2 ? random() % 12 : 0;
    }
    const std::vector<Sample> chosen = choose_samples(candidates);
    ASSERT_LE(chosen.size(), 3U);
    ASSERT_NEAR(weight_of(chosen), weight_of(candidates), 1e-6);
    for (size_t i = 0; i < chosen.size(); i++)
      for (size_t j = 0; j < i; j++) ASSERT_NE(chosen[i].page_no, chosen[j].page_no);
  }
}

TEST(Sampling, SpreadsOverTheRange) {
  const std::vector<Sample> chosen = choose_samples(pages(60, 5));
  ASSERT_EQ(chosen.size(), 3U);
  EXPECT_EQ(chosen[0].page_no, 10U);
  EXPECT_EQ(chosen[1].page_no, 30U);
  EXPECT_EQ(chosen[2].page_no, 50U);
}

TEST(Sampling, FindsAFewDensePagesAmongMany) {
  std::vector<Sample> candidates = pages(200, 2);
  candidates[3].key_span_bits = candidates[4].key_span_bits = 10;
  const Sample dense = choose_samples(candidates).back();
  EXPECT_EQ(dense.key_span_bits, 10U);
  EXPECT_EQ(dense.weight, 2);
}

/** 1,000 leaves with room for 160 records each. */
IndexFacts index_with(double rows) { return {rows, 1000, 1100, false, 100, 100, 16000}; }

TEST(Density, TrustsAPlausibleAverage) {
  EXPECT_EQ(trusted_density(index_with(110000)), 110);
  EXPECT_EQ(trusted_density(index_with(170000)), 160);
}

TEST(Density, DistrustsStaleOrMissingStatistics) {
  for (double rows : {0.0, 1000.0, 60000.0, 400000.0})
    EXPECT_EQ(trusted_density(index_with(rows)), 0);
  IndexFacts grown = index_with(110000);
  grown.seen_leaves = 5000;
  EXPECT_EQ(trusted_density(grown), 0);
}

TEST(Density, PrefersCountedLeavesToRecordedOnes) {
  IndexFacts facts = index_with(110000);
  facts.recorded_leaves = 1;
  facts.seen_leaves_is_exact = true;
  EXPECT_EQ(trusted_density(facts), 100);
}

TEST(Density, DistrustsRecordsOfManySizes) {
  IndexFacts facts = index_with(110000);
  facts.largest_record = 400;
  EXPECT_EQ(trusted_density(facts), 0);
}

TEST(Calibration, DoublesUpToTheCap) {
  EXPECT_EQ(calibrated(100, 500), 200U);
  EXPECT_EQ(calibrated(300, 500), 500U);
  EXPECT_EQ(calibrated(1e30, 1), 1U);
}

}  // namespace
}  // namespace outrider::estimate
