// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "spatial.h"

#include "sql_value.h"

#include "column.h"
#include "parse.h"
#include "skim.h"
#include "sql_type_json.h"

namespace outrider {
namespace json {

namespace {

/** The expression behind references and the optimizer's caches. */
Item *origin_of(Item *item) {
  item = item->real_item();
  if (const auto *wrapper = dynamic_cast<Item_cache_wrapper *>(item))
    return origin_of(wrapper->get_orig_item());
  // Item::type() does not tell the class: a CASE statement's value poses as its cache.
  const auto *cache = dynamic_cast<Item_cache *>(item);
  return cache && cache->get_example() ? origin_of(cache->get_example()) : item;
}

/** The column type that 5.7 records with a binary string. */
unsigned type_of_bytes(Item *item) {
  Item *origin = origin_of(item);
  const enum_field_types type = origin->field_type();
  const bool is_function = origin->type() == Item::FUNC_ITEM;
  if (dynamic_cast<Item_hex_constant *>(origin)) return MYSQL_TYPE_BIT;
  return is_function && type == MYSQL_TYPE_VARCHAR ? MYSQL_TYPE_VAR_STRING : type;
}

Value read_time(Item *item) {
  THD *thd = current_thd;
  const enum_field_types type = item->field_type();
  MYSQL_TIME time;
  if (type == MYSQL_TYPE_TIME) {
    const Time clock(thd, item);
    return clock.is_valid_time() ? Value::of_time(Kind::kTime, *clock.get_mysql_time())
                                 : Value();
  }
  if (item->get_date(thd, &time, Datetime::Options(TIME_CONV_NONE, thd))) return Value();
  const bool is_date = type == MYSQL_TYPE_DATE;
  time.time_type = is_date ? MYSQL_TIMESTAMP_DATE : MYSQL_TIMESTAMP_DATETIME;
  return Value::of_time(is_date                        ? Kind::kDate
                        : type == MYSQL_TYPE_TIMESTAMP ? Kind::kTimestamp
                                                       : Kind::kDatetime,
                        time);
}

Value read_decimal(Item *item) {
  my_decimal buffer;
  const my_decimal *number = item->val_decimal(&buffer);
  if (!number || item->null_value) return Value();
  char digits[DECIMAL_MAX_STR_LENGTH + 1];
  int length = sizeof digits;
  decimal2string(number, digits, &length, 0, 0, 0);
  return {Kind::kDecimal, std::string(digits, length)};
}

Value of_geometry(const String &stored, Argument argument) {
  Geometry_buffer buffer;
  Geometry *shape = Geometry::construct(&buffer, stored.ptr(), stored.length());
  StringBuffer<STRING_BUFFER_USUAL_SIZE> text;
  const char *end;
  if (!shape || text.append('{') ||
      shape->as_json(&text, FLOATING_POINT_DECIMALS, &end) || text.append('}'))
    throw not_a_document(argument);
  return value_of_printed(text, argument);
}

Value read_string(Item *item, Argument argument) {
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer, converted;
  const String *text = item->val_str(&buffer);
  if (!text) return Value();
  const enum_field_types type = item->field_type();
  if (type == MYSQL_TYPE_GEOMETRY) return of_geometry(*text, argument);
  if (type == MYSQL_TYPE_YEAR || type == MYSQL_TYPE_BIT ||
      item->collation.collation == &my_charset_bin)
    return Value::of_bytes(type_of_bytes(item), {text->ptr(), text->length()});
  const String &utf8 = in_utf8(*text, &converted);
  return {Kind::kString, {utf8.ptr(), utf8.length()}};
}

/** NULL gives JSON's null. */
Value read_scalar(Item *item, Argument argument) {
  const enum_field_types type = item->field_type();
  if (type == MYSQL_TYPE_YEAR || type == MYSQL_TYPE_BIT)
    return read_string(item, argument);
  Value value;
  switch (item->cmp_type()) {
    case TIME_RESULT:
      return read_time(item);
    case DECIMAL_RESULT:
      return read_decimal(item);
    case INT_RESULT:
      value = is_boolean(item) ? Value::of_integer(Kind::kBoolean, item->val_bool())
                               : Value::of_integer(Kind::kSigned, item->val_int());
      if (item->unsigned_flag && value.kind == Kind::kSigned)
        value.kind = Kind::kUnsigned;
      break;
    case REAL_RESULT:
      value = Value::of_double(item->val_real());
      break;
    default:
      return read_string(item, argument);
  }
  return item->null_value ? Value() : value;
}

/** An item that has failed gives NULL too, and then the work must stop. @return false */
bool gives_null() {
  if (current_thd->is_error()) throw reported();
  return false;
}

template <typename Work>
auto naming(Argument argument, Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const BadText &fault) {
    throw bad_argument_text(fault, argument);
  }
}

}  // namespace

bool is_literal(Item *item) {
  return item->type() == Item::CONST_ITEM && item->basic_const_item() &&
         !item->get_settable_routine_parameter();
}

bool is_json(const Item *item) {
  const Type_handler *handler = item->type_handler();
  return Type_handler_json_common::is_json_type_handler(handler) ||
         handler == mysql5::binary_json;
}

bool is_boolean(Item *item) {
  if (!item->type_handler()->is_bool_type()) return false;
  Item *origin = origin_of(item);
  if (auto *unless_equal = dynamic_cast<Item_func_nullif *>(origin))
    return is_boolean(unless_equal->arguments()[0]);
  return dynamic_cast<Item_bool *>(origin) || dynamic_cast<Item_bool_func *>(origin) ||
         dynamic_cast<Item_exists_subselect *>(origin);
}

bool is_string(const Item *item) {
  const enum_field_types type = item->real_type_handler()->real_field_type();
  return item->cmp_type() == STRING_RESULT && type != MYSQL_TYPE_GEOMETRY &&
         type != MYSQL_TYPE_ENUM && type != MYSQL_TYPE_SET;
}

const String &in_utf8(const String &text, String *buffer) {
  CHARSET_INFO *const utf8 = &my_charset_utf8mb4_bin;
  const bool is_utf8 =
      text.charset()->mbminlen == 1 && text.charset()->state & MY_CS_UNICODE;
  if (!is_utf8 && text.charset() != &my_charset_bin) {
    uint replaced;
    if (buffer->copy(&text, utf8, &replaced)) throw std::bad_alloc();
    return *buffer;
  }
  const size_t good = Well_formed_prefix(utf8, text.ptr(), text.length()).length();
  if (good == text.length()) return text;
  my_error(ER_INVALID_CHARACTER_STRING, MYF(0), "utf8mb4",
           ErrConvString(text.ptr() + good, text.length() - good, &my_charset_bin).ptr());
  throw reported();
}

bool read_text(Item *item, std::string *text) {
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer, converted;
  const String *given = item->val_str(&buffer);
  if (!given) return gives_null();
  const String &utf8 = in_utf8(*given, &converted);
  text->assign(utf8.ptr(), utf8.length());
  return true;
}

Value value_of_printed(const String &text, Argument argument) {
  StringBuffer<STRING_BUFFER_USUAL_SIZE> converted;
  const bool is_ours = text.charset() == &my_charset_utf8mb4_bin;
  const String &utf8 = is_ours ? text : in_utf8(text, &converted);
  return naming(argument, [&] { return parse_stored(utf8.ptr(), utf8.end()); });
}

bool read_document(Item *item, Argument argument, Value *document) {
  if (auto *producer = as_producer(item)) return producer->produce(document);
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer, converted;
  const String *text = item->val_str(&buffer);
  if (!text) return gives_null();
  if (is_json(item)) {
    *document = value_of_printed(*text, argument);
    return true;
  }
  if (!is_string(item) || dynamic_cast<Item_hex_constant *>(item))
    throw not_a_document(argument);
  if (text->charset() == &my_charset_bin) throw binary_string();
  const String &utf8 = in_utf8(*text, &converted);
  *document = naming(argument, [&] { return parse(utf8.ptr(), utf8.end()); });
  return true;
}

bool read_value(Item *item, Argument argument, Value *value) {
  if (is_json(item)) return read_document(item, argument, value);
  *value = read_scalar(item, argument);
  return value->kind != Kind::kNull || gives_null();
}

Document::Document(Item *item, Argument argument, String *buffer) : m_argument(argument) {
  if (item->type() == Item::FUNC_ITEM || !is_json(item) ||
      item->collation.collation != &my_charset_utf8mb4_bin) {
    m_is_null = !read_document(item, argument, &m_value);
    return;
  }
  m_text = item->val_str(buffer);
  m_is_null = !m_text && !gives_null();
}

Value *Document::whole() {
  if (m_text) m_value = value_of_printed(*m_text, m_argument);
  m_text = nullptr;
  return &m_value;
}

const char *Document::start_of(const Path &path, Wrapping wrapping) const {
  return naming(m_argument,
                [&] { return skim(m_text->ptr(), m_text->end(), path, wrapping); });
}

void Document::copy(const Path &path, Wrapping wrapping, std::vector<Value> *found) {
  Value one;
  if (path.has_wildcard)
    for (const Value *value : find(whole(), path, wrapping)) found->push_back(*value);
  else if (copy_one(path, wrapping, &one))
    found->push_back(std::move(one));
}

bool Document::copy_one(const Path &path, Wrapping wrapping, Value *found) {
  if (!m_text) {
    const std::vector<Value *> places = find(&m_value, path, wrapping);
    if (!places.empty()) found->become(*places[0]);
    return !places.empty();
  }
  const char *start = start_of(path, wrapping);
  if (start)
    *found = naming(m_argument, [&] { return parse_stored(start, m_text->end()); });
  return start;
}

bool Document::has(const Path &path) {
  if (!m_text || path.has_wildcard) return !find(whole(), path, Wrapping::kOn).empty();
  return start_of(path, Wrapping::kOn);
}

}  // namespace json
}  // namespace outrider
