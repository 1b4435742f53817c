// SPDX-License-Identifier: GPL-2.0-only
#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "mysql5/replication/account_image.h"
#include "mysql5/replication/status_variables.h"

using namespace outrider::mysql5;
using Buffer = std::vector<uint8_t>;

TEST(StatusVariables, AreRecodedWithTheSameLength) {
  Buffer variables = {0,   0, 0x80, 0,   5, 1, 1, 0,   0, 0, 4, 0, 0, 0, 11, 1,
                      'u', 1, 'h',  128, 1, 2, 3, 129, 1, 2, 3, 4, 5, 6, 7,  8};
  recode_for_mysql(variables.data(), variables.size());
  EXPECT_EQ(variables, (Buffer{0,   0, 0,   0,  4, 1, 1, 0,  0, 0,   0, 0, 0, 0, 11, 1,
                               'u', 1, 'h', 13, 1, 2, 3, 16, 1, 254, 3, 4, 5, 6, 7,  8}));
}

TEST(StatusVariables, AListOfDatabasesEndsWithinItsEvent) {
  const Buffer two = {2, 'a', 0, 'b', 0, 13}, too_many = {254, 13};
  EXPECT_EQ(after_updated_databases(two.data(), &two[5]), &two[5]);
  EXPECT_EQ(after_updated_databases(two.data(), &two[4]), nullptr);
  EXPECT_EQ(after_updated_databases(too_many.data(), &too_many[1]), &too_many[1]);
}

// The sanitizer is the judge of what is read and written.
TEST(RowsOfAccounts, RandomBytesAreTakenOrCalledDamaged) {
  std::mt19937 dice(1);
  size_t damaged = 0;
  const size_t kRounds = 5000;
  for (size_t round = 0; round < kRounds; round++) {
    Buffer bytes(dice() % 120);
    for (uint8_t &byte : bytes) byte = dice() % 4 ? 0 : dice() % 13;
    recode_for_mysql(bytes.data(), bytes.size());
    Bytes rows(reinterpret_cast<const char *>(bytes.data()), bytes.size());
    try {
      AccountFacts facts;
      AccountImage(&rows, [](unsigned) { return true; }).apply_to(&facts);
    } catch (const Damaged &) {
      damaged++;
    }
  }
  EXPECT_GT(damaged, 0U);
  EXPECT_LT(damaged, kRounds);
}
