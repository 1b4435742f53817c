// SPDX-License-Identifier: GPL-2.0-only
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "binlog/carry/format/tail.h"

namespace {

using namespace outrider::carry;
using Random = std::mt19937_64;

const uint8_t *bytes_of(const std::string &text) {
  return reinterpret_cast<const uint8_t *>(text.data());
}

std::string encode(const Identity &log, uint64_t synced, uint64_t offset,
                   const std::string &text) {
  std::string encoded;
  Record{log, synced, offset, bytes_of(text), text.size()}.append_to(encoded);
  return encoded;
}

std::string random_text(Random &random, size_t length) {
  std::string text(length, '\0');
  for (char &letter : text) letter = char(random());
  return text;
}

// Stored data: this must keep parsing in every later release.
TEST(CarriedRecord, BothVersionsHaveThisLayout) {
  const std::string stored(
      "\1"
      "LINEAGE!\7\0\0\0\0\0\0\0SUM!\0\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0xyz",
      40);
  const Identity log{0x21454741454e494c, 7, 0x214d5553};
  EXPECT_EQ(encode(log, 256, 512, "xyz"), "\2" + stored.substr(1));
  EXPECT_FALSE(Record::is_encrypted(bytes_of(stored)));
  Record record{};
  ASSERT_EQ(record.parse(bytes_of(stored), stored.size()), Record::kValid);
  EXPECT_TRUE(record.log == log);
  EXPECT_EQ(record.synced_end, 256U);
  EXPECT_EQ(record.offset, 512U);
  EXPECT_EQ(std::string(record.bytes, record.bytes + record.length), "xyz");
}

TEST(CarriedRecord, ANewerVersionIsToldFromDamage) {
  Tail tail;
  const std::string backwards = encode({}, 9, 8, "x");
  tail.add(1, bytes_of(backwards), backwards.size());
  EXPECT_EQ(tail.state(), Record::kMalformed);
  tail.add(2, bytes_of("\3"), 1);
  tail.add(3, bytes_of(backwards), backwards.size());
  EXPECT_EQ(tail.state(), Record::kNewer);
}

TEST(CarriedRecord, OneWithoutBytesEmptiesTheTailInEitherOrder) {
  const std::string records[] = {encode({1, 1, 1}, 10, 10, "abc"),
                                 encode({1, 1, 1}, 13, 13, "")};
  for (const unsigned first : {0, 1}) {
    Tail tail;
    for (const unsigned index : {first, 1 - first})
      tail.add(1 + index, bytes_of(records[index]), records[index].size());
    EXPECT_EQ(tail.state(), Record::kValid);
    EXPECT_TRUE(tail.empty());
  }
}

TEST(CarriedRecord, AGapIsNoticed) {
  Tail tail;
  for (const uint64_t offset : {10, 14}) {
    const std::string record = encode({}, 10, offset, "abc");
    tail.add(offset, bytes_of(record), record.size());
  }
  std::string joined;
  EXPECT_FALSE(tail.join(joined));
}

TEST(CarriedRecord, RescansInAnyOrderGiveTheUnsyncedEndOfTheLastLog) {
  for (unsigned seed = 0; seed < 500; seed++) {
    Random random(seed);
    Identity log{random(), 1, 0};
    std::string file = "header";
    uint64_t synced = file.size();
    std::vector<std::pair<uint64_t, std::string>> redo;
    for (uint64_t lsn = 1; lsn < 40; lsn++) {
      const unsigned event = random() % 12;
      if (event == 0) log.sequence++, file = "header";
      if (event == 1) file += "a group on upstream's path";
      if (event <= 2) synced = file.size();
      for (unsigned pieces = 1 + random() % 2; pieces--;) {
        const std::string piece = random_text(random, 1 + random() % 50);
        redo.emplace_back(lsn, encode(log, synced, file.size(), piece));
        file += piece;
      }
    }
    redo.resize(redo.size() * 2);
    std::copy_n(redo.begin(), redo.size() / 2, redo.rbegin());
    std::shuffle(redo.begin(), redo.end(), random);

    Tail tail;
    for (const auto &[lsn, record] : redo) tail.add(lsn, bytes_of(record), record.size());
    std::string joined;
    ASSERT_TRUE(tail.state() == Record::kValid && tail.log() == log && tail.join(joined));
    ASSERT_EQ(tail.offset(), synced) << seed;
    ASSERT_EQ(joined, file.substr(synced)) << seed;
  }
}

// Under the address and undefined-behaviour sanitizers.
TEST(CarriedRecord, WhateverParsesEncodesToTheSameBytes) {
  Random random(1);
  Tail tail;
  unsigned valid = 0;
  for (unsigned round = 0; round < 100000; round++) {
    const uint64_t offset = random() % 1000;
    std::string text = encode({1, random() % 3, 0}, offset / 2, offset, "payload");
    for (unsigned count = random() % 4; count--;)
      text[random() % text.size()] = char(random());
    if (random() % 4 == 0) text.resize(random() % (round % 100 ? 50 : 5000));
    const std::vector<uint8_t> exact(text.begin(), text.end());
    tail.add(round, exact.data(), exact.size());
    Record record{};
    if (record.parse(exact.data(), exact.size()) != Record::kValid) continue;
    valid++;
    std::string again;
    record.append_to(again);
    ASSERT_EQ(again.substr(1), text.substr(1));
  }
  EXPECT_GT(valid, 10000U);
}

}  // namespace
