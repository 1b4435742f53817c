// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_time.h>

#include "value.h"

#include <algorithm>

// Its header cannot be part of mariadb-binlog.
longlong pack_time(const MYSQL_TIME *time);

namespace outrider {
namespace json {

namespace {

bool precedes(const Value &member, const std::string &name) {
  return member.name.size() != name.size() ? member.name.size() < name.size()
                                           : member.name < name;
}

bool is_in_order(const Value &first, const Value &second) {
  return precedes(first, second.name);
}

}  // namespace

Value Value::of_integer(Kind kind, int64_t integer) {
  Value value(kind);
  value.integer = integer;
  return value;
}

Value Value::of_double(double real) {
  Value value(Kind::kDouble);
  value.real = real;
  return value;
}

Value Value::of_time(Kind kind, const MYSQL_TIME &time) {
  Value value = of_integer(kind, pack_time(&time));
  char digits[MAX_DATE_STRING_REP_LENGTH];
  value.text.assign(digits, my_TIME_to_str(&time, digits, TIME_SECOND_PART_DIGITS));
  return value;
}

Value Value::of_bytes(unsigned column_type, std::string bytes) {
  Value value(Kind::kOpaque, std::move(bytes));
  value.integer = column_type;
  return value;
}

size_t Value::depth() const {
  size_t deepest = 0;
  for (const Value &item : items) deepest = std::max(deepest, item.depth());
  return deepest + 1;
}

void Value::become(Value other) {
  other.name = std::move(name);
  *this = std::move(other);
}

void Value::make_array() {
  if (is_array()) return;
  Value array(Kind::kArray);
  array.name.swap(name);
  array.items.push_back(std::move(*this));
  *this = std::move(array);
}

Value *Value::member(const std::string &wanted) {
  if (!is_object()) return nullptr;
  const auto found = std::lower_bound(items.begin(), items.end(), wanted, precedes);
  return found != items.end() && found->name == wanted ? &*found : nullptr;
}

const Value *Value::member(const std::string &wanted) const {
  return const_cast<Value *>(this)->member(wanted);
}

Value &Value::add_member(const std::string &wanted) {
  auto place = std::lower_bound(items.begin(), items.end(), wanted, precedes);
  if (place == items.end() || place->name != wanted) {
    place = items.emplace(place);
    place->name = wanted;
  }
  return *place;
}

void Value::sort_members() {
  // Values are large, so their addresses are sorted and each is moved once.
  const auto is_misplaced = [](const Value &a, const Value &b) {
    return !is_in_order(a, b);
  };
  if (std::adjacent_find(items.begin(), items.end(), is_misplaced) == items.end()) return;
  std::vector<Value *> order;
  order.reserve(items.size());
  for (Value &item : items) order.push_back(&item);
  std::sort(order.begin(), order.end(), [](const Value *a, const Value *b) {
    return a->name == b->name ? a < b : is_in_order(*a, *b);
  });
  std::vector<Value> sorted;
  sorted.reserve(items.size());
  for (Value *item : order)
    if (sorted.empty() || sorted.back().name != item->name)
      sorted.push_back(std::move(*item));
  items.swap(sorted);
}

void recover_time(Value *value) {
  if (value->kind != Kind::kString || !value->is_stored) return;
  const std::string &text = value->text;
  // This spares numbers and most words the parser.
  if (text.find_first_of("-:", 1) == std::string::npos) return;
  MYSQL_TIME time;
  MYSQL_TIME_STATUS status;
  // The second function takes a short text for a time, even if it is a date.
  const bool is_date = text.size() == strlen("2000-01-01");
  if (is_date ? str_to_datetime_or_date(text.data(), text.size(), &time, 0, &status)
              : str_to_datetime_or_date_or_time(text.data(), text.size(), &time, 0,
                                                &status, TIME_MAX_HOUR, TIME_MAX_HOUR))
    return;
  Value recovered =
      Value::of_time(time.time_type == MYSQL_TIMESTAMP_DATE   ? Kind::kDate
                     : time.time_type == MYSQL_TIMESTAMP_TIME ? Kind::kTime
                                                              : Kind::kDatetime,
                     time);
  if (recovered.text == text) value->become(std::move(recovered));
}

}  // namespace json
}  // namespace outrider
