// SPDX-License-Identifier: GPL-2.0-only
#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "mysql5/language/words.h"

using outrider::mysql5::hinted_milliseconds;
using outrider::mysql5::is_used_as_name;

/** The word is the one between < and >. The copy has no byte to spare. */
static bool is_name(std::string statement) {
  const size_t start = statement.find('<'), length = statement.find('>') - start - 1;
  statement.erase(start, 1).erase(start + length, 1);
  const std::vector<char> text(statement.begin(), statement.end());
  return is_used_as_name(text.data(), text.data() + text.size(), &text[start], length);
}

static uint64_t hint(const std::string &statement) {
  const std::vector<char> text(statement.begin(), statement.end());
  return hinted_milliseconds(text.data(), text.data() + text.size());
}

TEST(Words, AreNamesWhereMysqlHadNoSuchClause) {
  for (const char *statement :
       {"SELECT a AS <offset>", "SELECT a <OFFSET> FROM t LIMIT 1", "SELECT 1 <rows>, 2",
        "SELECT <offset> AS rows", "SELECT 1 FROM t WHERE <rows> BETWEEN 1 AND 2",
        "ORDER BY <offset> LIMIT 3", "SELECT COUNT(*) <over> FROM t", "(<rows> INT)",
        "SELECT <except> FROM t", "SELECT @n := @n + 1 AS <row_number> FROM t",
        "SELECT <recursive>", "GROUP BY <rows> WITH ROLLUP", "<rows>"})
    EXPECT_TRUE(is_name(statement)) << statement;
}

TEST(Words, StayKeywordsInTheirClauses) {
  for (const char *statement : {"LIMIT 1 <OFFSET> 2",
                                "LIMIT ? <offset> ?",
                                "LIMIT n <offset> m",
                                "LIMIT `a b` /* c */ <offset> m",
                                "<OFFSET> /* c */ 2 ROWS",
                                "<OFFSET> n ROWS",
                                "OFFSET 2 <ROWS>",
                                "IGNORE 1 <ROWS> (a)",
                                "FETCH FIRST 2 <ROWS> ONLY",
                                "(<ROWS> BETWEEN 1 PRECEDING AND",
                                "(<ROWS> BETWEEN CURRENT ROW AND",
                                "(<ROWS> UNBOUNDED PRECEDING)",
                                "LIMIT <ROWS> EXAMINED 5",
                                "SUM(a) <OVER> w",
                                "SUM(a) <OVER>()",
                                "SELECT 1 <EXCEPT> -- c\n SELECT 2",
                                "WITH <RECURSIVE> r",
                                "SELECT 1 <INTERSECT> (SELECT 2)",
                                "<ROW_NUMBER>() OVER ()",
                                "AS <select>"})
    EXPECT_FALSE(is_name(statement)) << statement;
}

TEST(Hint, CountsOnlyAfterTheFirstSelect) {
  EXPECT_EQ(hint("SELECT /*+ MAX_EXECUTION_TIME(25) */ 1"), 25U);
  EXPECT_EQ(hint("/* a */ ((select/*+ BKA(t) max_execution_time ( 7 )*/ 1))"), 7U);
  EXPECT_EQ(hint("SELECT /*+ MAX_EXECUTION_TIME(99999999999999999999999) */"),
            UINT32_MAX);
  for (const char *statement :
       {"SELECT /* MAX_EXECUTION_TIME(25) */ 1", "SELECT 1 /*+ MAX_EXECUTION_TIME(25) */",
        "SELECT /*+ a */ '/*+ MAX_EXECUTION_TIME(25) */'",
        "DO /*+ MAX_EXECUTION_TIME(2) */", "SELECT /*+ MAX_EXECUTION_TIME(x) */",
        "SELECT /*+", ""})
    EXPECT_EQ(hint(statement), 0U) << statement;
}

TEST(Words, ReadNothingOutsideTheStatement) {
  const char *pieces[] = {
      "/*", "*/", "/*+", "`",      "-- ",   "#", "\n",
      " ",  "(",  ")",   "select", "limit", "1", "max_execution_time"};
  std::mt19937 random(1);
  int names = 0;
  for (int round = 0; round < 50000; round++) {
    std::string sides[2];
    for (std::string &side : sides)
      for (size_t count = random() % 6; count--;)
        side += pieces[random() % std::size(pieces)];
    names += is_name(sides[0] + (round % 2 ? "<offset>" : "<rows>") + sides[1]);
    hint(sides[0] + sides[1]);
  }
  EXPECT_GT(names, 0);
}
