// SPDX-License-Identifier: GPL-2.0-only
/* The JSON type of 5.7 mode. In a table's definition it is what stock makes of JSON: a
LONGTEXT in utf8mb4_bin with CHECK (JSON_VALID(column)). So stock opens the table, and a
table that was made without this type has it as soon as it is opened here. */
#pragma once

#include <cstddef>

class Field;
class Item;
class String;
class THD;
class Type_handler;
class Virtual_column_info;
struct TABLE;
struct TABLE_SHARE;

namespace outrider {
namespace json {

extern const Type_handler *const type;

/** What the word JSON means in a definition. */
const Type_handler *declared_type(THD *thd);

/** Gives the type to a column of a table that is being opened, if its check says so. */
void adopt_column(const TABLE_SHARE &table, Field *column, const unsigned char *check,
                  size_t length);

/** Whether the check only stands for a column's type, and so is not shown. */
bool is_type_check(const TABLE &table, const Virtual_column_info *check);

/** Stores text that was printed from a value, and so needs no checking.
@return what Field::store() gave */
int store_printed(Field *column, const String &text);

/** For upstream's scripts, which build accounts with MariaDB's JSON functions. While one
lives, the statements of this thread are parsed as on a MariaDB directory. */
class StockJson {
 public:
  StockJson();
  StockJson(const StockJson &) = delete;
  StockJson &operator=(const StockJson &) = delete;
  ~StockJson();
};

/** Whether the parser makes this type and its functions. */
bool is_in_force();

}  // namespace json
}  // namespace outrider
