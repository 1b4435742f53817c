// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "as_json.h"

#include "type.h"

namespace outrider {
namespace json {

const char *name_of(const Item &item) {
  if (const auto *function = dynamic_cast<const Item_func_or_sum *>(&item))
    return function->func_name();
  return item.name.str ? item.name.str : "?";
}

bool evaluate(Item *item, Value *value) {
  bool is_there = false;
  attempt([&] { is_there = read_document(item, {"cast", 1}, value); });
  item->null_value = !is_there;
  return is_there;
}

longlong integer_of(Item *item) {
  Value value;
  return evaluate(item, &value) ? to_integer(value, name_of(*item)) : 0;
}

double double_of(Item *item) {
  Value value;
  return evaluate(item, &value) ? to_double(value, name_of(*item)) : 0;
}

my_decimal *decimal_of(Item *item, my_decimal *buffer) {
  Value value;
  return evaluate(item, &value) ? to_decimal(value, name_of(*item), buffer) : nullptr;
}

bool time_of(Item *item, MYSQL_TIME *time) {
  Value value;
  if (evaluate(item, &value)) return to_time(std::move(value), name_of(*item), time);
  set_zero_time(time, MYSQL_TIMESTAMP_ERROR);
  return true;
}

int store(Item *item, Field *column, bool no_conversions) {
  Value value;
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer;
  const bool as_text = takes_text(*column);
  const String *text = as_text ? item->val_str(&buffer) : nullptr;
  if (as_text ? !text : !evaluate(item, &value))
    return column->get_thd()->is_error()
               ? -1
               : set_field_to_null_with_conversions(column, no_conversions);
  column->set_notnull();
  return as_text ? store_printed(column, *text)
                 : store_converted(value, name_of(*item), column);
}

}  // namespace json
}  // namespace outrider
