// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "item_jsonfunc.h"
#include "sql_sort.h"

#include "order.h"

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

const size_t kKeyDigits = 70;
const long kExponentBias = 5000;

/** Digits of a fixed width, which every collation orders as the numbers are ordered. */
std::string number_key(const std::string &number) {
  std::string digits;
  long exponent = 0;
  bool is_fraction = false;
  const size_t mark = number.find_first_of("eE");
  for (const char c : number.substr(0, mark)) {
    is_fraction |= c == '.';
    if (c < '0' || c > '9') continue;
    if (!is_fraction) exponent++;
    if (c == '0' && digits.empty())
      exponent--;
    else
      digits += c;
  }
  if (digits.empty()) return "1";
  if (mark != std::string::npos)
    exponent += std::max(-3999L, std::min(3999L, strtol(&number[mark + 1], nullptr, 10)));
  digits.resize(kKeyDigits, '0');
  std::string key =
      std::to_string(kExponentBias + std::max(-3999L, std::min(3999L, exponent))) +
      digits;
  if (number[0] != '-') return '2' + key;
  for (char &c : key) c = char('9' - c + '0');
  return '0' + key;
}

struct Scalar {
  json_value_types type = JSON_VALUE_UNINITIALIZED;
  /** A string's characters, or a number's digits. */
  std::string text;
};

Scalar first_value(const String &json) {
  Scalar found;
  json_engine_t engine;
  const uchar *start = reinterpret_cast<const uchar *>(json.ptr());
  json_scan_start(&engine, json.charset(), start, start + json.length());
  if (json_read_value(&engine)) return found;
  found.type = engine.value_type;
  if (found.type != JSON_VALUE_STRING && found.type != JSON_VALUE_NUMBER) return found;
  found.text.assign(reinterpret_cast<const char *>(engine.value), engine.value_len);
  if (found.type == JSON_VALUE_STRING && engine.value_escaped) {
    std::string plain(found.text.size(), '\0');
    uchar *to = reinterpret_cast<uchar *>(&plain[0]);
    const int length =
        json_unescape(json.charset(), engine.value, engine.value + engine.value_len,
                      json.charset(), to, to + plain.size());
    if (length >= 0) found.text = plain.substr(0, length);
  }
  return found;
}

/** The kinds in 5.7's order. Objects and arrays go by their text. */
std::string key_of(const String &json) {
  const Scalar value = first_value(json);
  switch (value.type) {
    case JSON_VALUE_NULL:
      return "0";
    case JSON_VALUE_NUMBER:
      return '1' + number_key(value.text);
    case JSON_VALUE_STRING:
      // The end mark keeps trailing spaces from being ignored.
      return '2' + value.text + '\1';
    case JSON_VALUE_OBJECT:
      return '3' + std::string(json.ptr(), json.length());
    case JSON_VALUE_FALSE:
      return "5";
    case JSON_VALUE_TRUE:
      return "6";
    default:
      return '4' + std::string(json.ptr(), json.length());
  }
}

bool is_json(const Item *item) {
  // Item::type() does not tell the class: a CASE statement's value poses as its cache.
  if (const auto *cache = dynamic_cast<const Item_cache *>(item))
    if (const Item *source = cache->get_example()) item = source;
  return item && is_json_type(item) && item->collation.collation->mbminlen == 1;
}

/** Follows a pointer, because the optimizer goes on replacing what it points to. */
class JsonKey final : public Item_str_func {
 public:
  JsonKey(THD *thd, Item **source, bool is_for_sort)
      : Item_str_func(thd), m_is_for_sort(is_for_sort) {
    collation.set((*source)->collation);
    fix_char_length_ulonglong(2ULL * (*source)->max_char_length() + kKeyDigits + 8);
    set_maybe_null();
    used_tables_cache = RAND_TABLE_BIT;
    const_item_cache = false;
    // A sort walks the arguments to learn which columns it must read.
    args = source;
    arg_count = 1;
    quick_fix_field();
  }

  String *val_str(String *buffer) override {
    const String *json =
        m_is_for_sort ? args[0]->str_result(buffer) : args[0]->val_str(buffer);
    null_value = !json;
    if (!json) return nullptr;
    std::string key = key_of(*json);
    // GROUP BY needs equal texts next to each other.
    if (m_is_for_sort) key.append(json->ptr(), json->length());
    buffer->copy(key.data(), key.size(), collation.collation);
    return buffer;
  }

  bool fix_length_and_dec(THD *) override { return false; }
  void print(String *text, enum_query_type type) override { args[0]->print(text, type); }
  LEX_CSTRING func_name_cstring() const override { return {STRING_WITH_LEN("json_key")}; }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<JsonKey>(thd, this);
  }

 private:
  bool m_is_for_sort;
};

Item **in_slot(THD *thd, Item *item) {
  return item ? static_cast<Item **>(thd->memdup(&item, sizeof(void *))) : nullptr;
}

}  // namespace

bool compare_as_json(THD *thd, Item ***left, Item ***right) {
  if (!is_57() || !is_json(**left) || !is_json(**right)) return false;
  Item **left_key = in_slot(thd, new (thd->mem_root) JsonKey(thd, *left, false));
  Item **right_key = in_slot(thd, new (thd->mem_root) JsonKey(thd, *right, false));
  if (!left_key || !right_key) return false;
  *left = left_key;
  *right = right_key;
  return true;
}

void sort_as_json(THD *thd, SORT_FIELD *order) {
  if (!is_57()) return;
  Item *value = order->item;
  if (order->field &&
      Type_handler_json_common::is_json_type_handler(order->field->type_handler()))
    value = new (thd->mem_root) Item_field(thd, order->field);
  Item **source = value && is_json(value) ? in_slot(thd, value) : nullptr;
  if (Item *key = source ? new (thd->mem_root) JsonKey(thd, source, true) : nullptr) {
    order->field = nullptr;
    order->item = key;
  }
}

int compare_values(const Item *item, const String *left, const String *right) {
  CHARSET_INFO *collation = item->collation.collation;
  if (!is_57() || !is_json(item)) return sortcmp(left, right, collation);
  const std::string left_key = key_of(*left), right_key = key_of(*right);
  return collation->strnncollsp(left_key.data(), left_key.size(), right_key.data(),
                                right_key.size());
}

bool store_json_scalar(const Item *item, const String &json, Field *column, int *error) {
  if (column->cmp_type() == STRING_RESULT || !is_json(item)) return false;
  const Scalar value = first_value(json);
  if (value.type == JSON_VALUE_STRING)
    *error = column->store(value.text.data(), value.text.size(), json.charset());
  else if (value.type == JSON_VALUE_TRUE || value.type == JSON_VALUE_FALSE)
    *error = column->store(longlong{value.type == JSON_VALUE_TRUE}, true);
  else
    return false;
  return true;
}

}  // namespace mysql5
}  // namespace outrider
