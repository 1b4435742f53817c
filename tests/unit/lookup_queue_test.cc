// SPDX-License-Identifier: GPL-2.0-only
#include "prefetch/policy/lookup_queue.h"

#include <gtest/gtest.h>

namespace outrider::prefetch {
namespace {

struct Step {
  const Place &place() const { return at; }
  Place at;
};

using Queue = LookupQueue<Step>;

Queue queue_of(std::initializer_list<Place> places) {
  Queue queue;
  for (const Place &place : places) queue.push({place});
  return queue;
}

TEST(LookupQueue, StagesAndNumbersFollowTheFront) {
  Queue queue = queue_of({{1}, {2}, {3}});
  const uint64_t second = queue.number_at(1);
  queue.requested = 3;
  queue.followed = 1;
  queue.make_front_current();
  EXPECT_EQ(queue.coming(), 2U);
  queue.pop();
  EXPECT_FALSE(queue.has_current());
  EXPECT_EQ(queue.number_at(0), second);
  queue.pop();
  EXPECT_EQ(queue.requested, 1U);
  EXPECT_EQ(queue.followed, 0U);
  EXPECT_EQ(queue.retired(), 2U);
}

TEST(LookupQueue, AnAdoptedLookupComesFirstAndAllAreFollowedAgain) {
  Queue queue = queue_of({{1}, {2}});
  const uint64_t first = queue.number_at(0);
  queue.requested = queue.followed = 2;
  queue.adopt({{9}});
  EXPECT_TRUE(queue.has_current());
  EXPECT_EQ(queue[0].at.tag, 9U);
  EXPECT_EQ(queue.number_at(1), first);
  EXPECT_EQ(queue.requested, 3U);
  EXPECT_EQ(queue.followed, 0U);
}

TEST(LookupQueue, ATagIsFoundOnlyWithItsOrigin) {
  const Queue queue = queue_of({{7, 1}, {8, 1}, {9, 2}, {8, 2}});
  EXPECT_EQ(queue.find(8, 1), 1U);
  EXPECT_EQ(queue.find(8, 2), 3U);
  EXPECT_EQ(queue.find(9, 1), Queue::kNotFound);
  EXPECT_EQ(queue.before_origin(2), 2U);
  EXPECT_EQ(queue.before_tag(9), 2U);
}

TEST(LookupQueue, ARepeatedSearchMovesOnOnlyIfItIsNext) {
  Queue queue = queue_of({{7}, {7}, {8}, {7}});
  queue.make_front_current();
  EXPECT_EQ(queue.find(7, 0), 1U);
  queue.pop();
  queue.make_front_current();
  EXPECT_EQ(queue.find(7, 0), 0U);
}

TEST(LookupQueue, TheReadersLeafAndRecordRetireWhatCameBefore) {
  const Queue queue =
      queue_of({{1, 1, 40}, {2, 1, 40}, {3, 1, 50}, {4, 1, 60}, {5, 2, 50}});
  EXPECT_EQ(queue.before_record({2, 1, 40}), 1U);
  EXPECT_EQ(queue.before_record({6, 1, 40}), 0U);
  EXPECT_EQ(queue.through_leaf(1, 50), 3U);
  EXPECT_EQ(queue.through_leaf(1, 70), 0U);
}

}  // namespace
}  // namespace outrider::prefetch
