// SPDX-License-Identifier: GPL-2.0-only
// The second readers of LOAD DATA's text and of a relay log's row events.
#include <gtest/gtest.h>

#include <random>

#include "lookahead/delimited_text.h"
#include "lookahead/replica/row_events.h"

namespace outrider::replica {
namespace {

using namespace std::string_literals;

/** The values of each whole line, with | after each value and / after each line. */
std::string read_all(const DelimitedText::Format &format, const std::string &text) {
  const DelimitedText parser(format);
  std::vector<DelimitedText::Value> values;
  std::string shown;
  for (const char *line = text.data();
       (line = parser.read_line(line, text.data() + text.size(), values));) {
    for (const auto &value : values)
      shown += (value.is_null ? "<null>" : value.text) + '|';
    shown += '/';
  }
  return shown;
}

TEST(DelimitedText, ReadsTheDefaultFormat) {
  EXPECT_EQ(read_all({"\t", "\n", "", "", "\\"}, "1\ta\\tb\t\\N\n2\tNULL\t\n3\tcut"),
            "1|a\tb|<null>|/2|NULL||/");
}

TEST(DelimitedText, ReadsQuotesAndLongTerminators) {
  EXPECT_EQ(read_all({",", "\r\n", ">", "\"", "\\"},
                     "x>\"a,\"\"\r\nb\",NULL,\"NULL\"\r\n>\"open"),
            "a,\"\r\nb|<null>|NULL|/");
}

TEST(DelimitedText, EndsOnAnyText) {
  std::mt19937 random(1);
  const std::vector<std::string> marks = {"", ",", "\"", "\\", ",,", "\n"};
  const auto mark = [&] { return marks[random() % marks.size()]; };
  for (int round = 0; round < 20000; round++) {
    std::string text;
    for (int i = 0; i < 12; i++) text += mark();
    EXPECT_LE(
        read_all({mark(), mark(), mark(), mark().substr(0, 1), mark().substr(0, 1)}, text)
            .size(),
        8 * text.size() + 8);
  }
}

std::string event(char type, const std::string &body) {
  return "\0\0\0\0"s + type + std::string(14, '\0') + "\x2a\0\0\0\0\0"s + "\0\0"s + body;
}

/** INT, VARCHAR(300), DECIMAL(10, 2), CHAR of 400 bytes and ENUM. */
std::string table_map() {
  return event(
      19, "\2db\0\1t\0\5\x03\x0f\xf6\xfe\xfe\x08\x2c\x01\x0a\x02\xee\x90\xf7\x01\x1f"s);
}

/** Its first image is whole but for a NULL, and its second has only the last column. */
std::string update() {
  return event(31,
               "\2\0\5\x1f\x10"s + "\2\7\0\0\0"s + "12345" + "\2\0hi"s + "\3" + "\0\4"s);
}

TEST(RowEvents, GivesEachColumnOfBothImages) {
  const std::string map_bytes = table_map(), rows_bytes = update();
  const TableMap map{Bytes(map_bytes)};
  EXPECT_EQ(map.database + '.' + map.table, "db.t");
  EXPECT_EQ(table_id_of(Bytes(rows_bytes)), 42U);
  RowsEvent rows{Bytes(rows_bytes)};
  Image before, after;
  ASSERT_TRUE(rows.next_row(map, before, after));
  const auto text = [](const Cell &cell) { return std::string(cell.data, cell.length); };
  EXPECT_EQ(text(before[0]), "\7\0\0\0"s);
  EXPECT_EQ(before[1].kind, Cell::kNull);
  EXPECT_EQ(text(before[2]), "12345");
  EXPECT_EQ(text(before[3]), "hi");
  EXPECT_EQ(before[4].kind, Cell::kLittleEndian);
  EXPECT_EQ(after[0].kind, Cell::kMissing);
  EXPECT_EQ(text(after[4]), "\4");
  EXPECT_FALSE(rows.next_row(map, before, after));
}

TEST(RowEvents, DamageIsRefusedOrStaysInBounds) {
  std::mt19937 random(1);
  size_t refused = 0, bytes_read = 0;
  for (int round = 0; round < 50000; round++) {
    std::string map_bytes = table_map(), rows_bytes = update();
    std::string &damaged = round % 2 ? map_bytes : rows_bytes;
    for (int i = 0; i < 2; i++)
      damaged[random() % damaged.size()] = static_cast<char>(random());
    if (round % 5 == 0) damaged.resize(random() % damaged.size());
    try {
      const TableMap map{Bytes(map_bytes)};
      RowsEvent rows{Bytes(rows_bytes)};
      for (Image before, after; rows.next_row(map, before, after);)
        for (const Cell &cell : before)
          if (cell.length) bytes_read += std::string(cell.data, cell.length).size();
    } catch (const Damaged &) {
      refused++;
    }
  }
  EXPECT_GT(refused, 5000U);
  EXPECT_GT(bytes_read, 5000U);
}

}  // namespace
}  // namespace outrider::replica
