// SPDX-License-Identifier: GPL-2.0-only
#include <gtest/gtest.h>

#include <deque>
#include <random>
#include <thread>
#include <vector>

#include "prefetch/policy/absent_run.h"
#include "prefetch/policy/budget.h"
#include "prefetch/policy/company.h"
#include "prefetch/policy/demand.h"
#include "prefetch/policy/cache_hit_backoff.h"
#include "prefetch/policy/waste_allowance.h"
#include "prefetch/policy/read_depth.h"
#include "prefetch/policy/window.h"

namespace outrider::prefetch {
namespace {

TEST(Window, StaysSmallThroughALimitAndTheRowCache) {
  Window window(1024);
  window.used(12);
  EXPECT_EQ(window.size(), 4U);
}

TEST(Window, ReachesItsLimitInAFewRoundTrips) {
  Window window(1024);
  int round_trips = 0;
  for (; window.size() < 1024 && round_trips < 100; round_trips++)
    window.used(window.size());
  EXPECT_LE(round_trips, 12);
}

TEST(Window, NeverExceedsItsLimitOrWhatWasUsed) {
  std::mt19937 random(1);
  for (size_t limit : {0, 1, 3, 64, 1024}) {
    Window window(limit);
    size_t used = 0;
    for (int i = 0; i < 10000; i++) {
      const size_t pages = random() % 8;
      if (random() % 3) {
        window.used(pages);
        used += pages;
      } else {
        random() % 50 ? window.wasted(pages) : window.evicted(pages);
      }
      ASSERT_LE(window.size(), std::min(limit, std::max<size_t>(used, 4)));
      ASSERT_GE(window.size(), std::min<size_t>(limit, 4));
    }
  }
}

TEST(Window, ShrinksOnEvictionAndWaste) {
  Window window(1024);
  window.open_fully();
  EXPECT_EQ(window.size(), 1024U);
  window.evicted(200);
  EXPECT_EQ(window.size(), 100U);
  for (int i = 0; i < 200; i++) window.wasted(1);
  EXPECT_EQ(window.size(), 50U);
}

TEST(Budget, IsAMinorShareOfAnyPool) {
  for (size_t pool = 256; pool < 1U << 28; pool += pool / 3) {
    for (double old_share : {0.05, 0.37, 0.95}) {
      EXPECT_LE(budget_capacity(pool, 1536, old_share), pool / 4);
      EXPECT_GE(budget_capacity(pool, 1536, old_share), 16U);
    }
  }
}

TEST(Budget, OnlyManyReadersCrowdASmallPool) {
  EXPECT_TRUE(is_crowded(32, 100));
  EXPECT_FALSE(is_crowded(4, 16));
  EXPECT_FALSE(is_crowded(32, 10000));
}

TEST(Budget, BusyStreamsConvergeOnEqualParts) {
  Budget budget;
  std::deque<Budget::Lease> leases;
  for (int i = 0; i < 4; i++) leases.emplace_back(budget);
  for (int round = 0; round < 2000; round++) {
    for (Budget::Lease &lease : leases) {
      if (lease.held()) lease.give_back(1);
      while (lease.held() < lease.share(1000)) ASSERT_TRUE(lease.take(1000));
    }
  }
  for (const Budget::Lease &lease : leases) EXPECT_NEAR(lease.held(), 200, 3);
  leases.clear();
  EXPECT_EQ(budget.in_use(), 0U);
}

TEST(Budget, AStalledStreamLeavesRoom) {
  Budget budget;
  Budget::Lease stalled(budget);
  while (stalled.held() < stalled.share(1000)) stalled.take(1000);
  EXPECT_EQ(Budget::Lease(budget).share(1000), 250U);
}

TEST(Budget, HoldsUnderConcurrency) {
  Budget budget;
  std::atomic<bool> exceeded{false};
  std::vector<std::thread> threads(8);
  for (std::thread &thread : threads) {
    thread = std::thread([&] {
      Budget::Lease lease(budget);
      for (int i = 0; i < 20000; i++) {
        if (!lease.take(50)) lease.give_back(lease.held());
        if (budget.in_use() > 50) exceeded = true;
      }
    });
  }
  for (std::thread &thread : threads) thread.join();
  EXPECT_FALSE(exceeded);
  EXPECT_EQ(budget.in_use(), 0U);
}

TEST(ReadDepth, JudgesTheDiskByItsIdleReads) {
  ReadDepth depth;
  EXPECT_FALSE(depth.disk_is_slow());
  for (int i = 0; i < 50; i++) depth.on_idle_read(100);
  depth.on_idle_read(50000);
  EXPECT_FALSE(depth.disk_is_slow());
  for (int i = 0; i < 50; i++) depth.on_idle_read(i % 4 ? 100 : 4000);
  EXPECT_FALSE(depth.disk_is_slow());
  for (int i = 0; i < 25; i++) depth.on_idle_read(1000);
  EXPECT_TRUE(depth.disk_is_slow());
}

TEST(Company, ComesWithMoreReadersThanProcessorsAndLeavesWithThem) {
  Company company;
  for (int i = 0; i < 200; i++) company.on_read(1);
  EXPECT_FALSE(company.occupies(2));
  for (int i = 0; i < 200; i++) company.on_read(3);
  EXPECT_TRUE(company.occupies(2));
  EXPECT_FALSE(company.occupies(8));
  for (int i = 0; i < 40; i++) company.on_read(0);
  EXPECT_FALSE(company.occupies(2));
}

TEST(Demand, OfASessionIsHiddenFromItself) {
  Demand demand;
  demand.note(1, 5000);
  EXPECT_EQ(demand.last_of_others(1), 0U);
  demand.note(2, 6000);
  demand.note(2, 9000);
  EXPECT_EQ(demand.last_of_others(1), 9000U);
  EXPECT_EQ(demand.last_of_others(2), 5000U);
}

TEST(WasteAllowance, FollowsTheFilter) {
  WasteAllowance allowance;
  const auto observe = [&](int rounds, int wasted) {
    for (int i = 0; i < rounds; i++) {
      allowance.on_used();
      for (int page = 0; page < wasted; page++) allowance.on_wasted();
    }
  };
  observe(1000, 1);
  EXPECT_FALSE(allowance.is_spent());
  observe(10, 10);
  EXPECT_TRUE(allowance.is_spent());
  int misses = 0;
  for (; allowance.is_spent(); misses++) allowance.on_miss();
  EXPECT_GT(misses, 32);
  EXPECT_LT(misses, 300);
}

/** @return the lookups made ahead, of 100,000 of which one in `gap` needs a read */
size_t lookups_ahead(uint64_t read_micros, size_t gap) {
  const int64_t worth = CacheHitBackoff::worth_of_read(read_micros);
  CacheHitBackoff backoff;
  size_t ahead = 0;
  for (size_t i = 1; i <= 100000; i++) {
    const bool looks = backoff.has_credit();
    ahead += looks;
    if (i % gap)
      backoff.spend(looks);
    else if (looks)
      backoff.found_absent(worth);
    else
      backoff.on_miss(worth);
  }
  return ahead;
}

TEST(CacheHitBackoff, KeepsWhatOneBatchEarnsForTheNext) {
  const int64_t worth = CacheHitBackoff::worth_of_read(70);
  CacheHitBackoff backoff;
  for (int batch = 0; batch < 100; batch++) {
    for (int page = 0; page < 32; page++) backoff.found_absent(worth);
    backoff.spend(16 * worth);
    ASSERT_TRUE(backoff.has_credit());
  }
  // What has been earned does not keep it going through a cached part for long.
  backoff.spend(3000);
  EXPECT_FALSE(backoff.has_credit());
}

/** @return how many waits pass before the next trial, which earns so many pages */
int waits_before_trial(CacheHitBackoff &backoff, int64_t worth, int pages) {
  int waits = 0;
  for (; !backoff.has_credit(); waits++) backoff.on_miss(worth);
  for (; pages; pages--) backoff.found_absent(worth);
  while (backoff.has_credit()) backoff.spend(1);
  return waits;
}

TEST(CacheHitBackoff, TriesLessOftenUntilATrialPays) {
  const int64_t worth = 32;
  CacheHitBackoff backoff;
  std::vector<int> waits;
  for (const int pages : {0, 1, 0, 2, 0, 40, 0})
    waits.push_back(waits_before_trial(backoff, worth, pages));
  EXPECT_EQ(waits, (std::vector<int>{0, 32, 64, 128, 128, 128, 16}));
}

TEST(AbsentRun, DiscountsOnlyALongRunOfNeighbours) {
  AbsentRun run;
  for (uint32_t page = 100; page < 116; page++) EXPECT_EQ(run.pages_for_a_wait(page), 1);
  EXPECT_EQ(run.pages_for_a_wait(116), 4);
  EXPECT_EQ(run.pages_for_a_wait(117), 4);
  EXPECT_EQ(run.pages_for_a_wait(119), 1);
  EXPECT_EQ(run.pages_for_a_wait(120), 1);
}

TEST(CacheHitBackoff, GoesOnWhileTheWaitsWouldCostMore) {
  EXPECT_EQ(lookups_ahead(1000, 50), 100000U);
  EXPECT_EQ(lookups_ahead(30, 3), 100000U);
  EXPECT_LT(lookups_ahead(30, 50), 3000U);
  EXPECT_LT(lookups_ahead(1000, 5000), 3000U);
}

}  // namespace
}  // namespace outrider::prefetch
