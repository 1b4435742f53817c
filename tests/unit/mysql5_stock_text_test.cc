// SPDX-License-Identifier: GPL-2.0-only
#include <gtest/gtest.h>

#include "mysql5/language/stock_text.h"

using namespace outrider::mysql5;

namespace {
std::string stored(const std::string &expression) {
  return stock_text(expression, {"SYSTEM", "en_US", "0"});
}
}  // namespace

TEST(StockText, Version1IsWrittenAndRead) {
  const std::string bytes = "week(`d`,0) /*outrider 1 7765656b2860646029*/";
  EXPECT_EQ(stored("week(`d`)"), bytes);
  EXPECT_EQ(own_text(bytes), "week(`d`)");
}

TEST(StockText, NestedCallsAreSpelledOut) {
  const std::string expression =
      "concat(date_format(if(`a)`,`b`,`c`),'\\',*/)'),week(`d`,1))";
  const std::string text = stored(expression);
  EXPECT_EQ(text.substr(0, text.find(" /*outrider")),
            "concat(date_format(if(`a)`,`b`,`c`),'\\',*/)','en_US'),week(`d`,1))");
  EXPECT_EQ(own_text(text), expression);
}

TEST(StockText, NamesAndStringsStayText) {
  for (const char *expression :
       {"`week(a)` + 1", "concat(' /*outrider 1 31*/','week(a)')", "yearweek(`d`)"}) {
    EXPECT_EQ(stored(expression), expression);
    EXPECT_EQ(own_text(expression), expression);
  }
}
