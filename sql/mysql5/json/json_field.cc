// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "json_field.h"

#include <algorithm>

#include "coerce.h"
#include "parse.h"
#include "print.h"
#include "sql_value.h"
#include "type.h"
#include "upstream_server.h"

namespace outrider {
namespace json {

static_assert(sizeof(JsonField) == sizeof(Field_blob), "adopt_column() relies on it");

namespace {

/** What MySQL's binary form can hold, and so a replica. */
constexpr size_t kLongestName = 65535;

bool has_long_name(const Value &value) {
  return value.name.size() > kLongestName ||
         std::any_of(value.items.begin(), value.items.end(), has_long_name);
}

void copy_through_store(upstream::CopyField *copy) {
  copy->to_field->store_field(copy->from_field);
}

void copy_through_save(upstream::CopyField *copy) {
  copy->from_field->save_in_field(copy->to_field);
}

/** The same text for values that are equal, as far as that loses nothing of a document.
 */
std::string text_for_grouping(Value value) {
  std::string &digits = value.text;
  if (value.kind == Kind::kDecimal && digits.find('.') != std::string::npos) {
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.back() == '.') digits.pop_back();
  }
  std::string text = text_of(value);
  return text == "-0" ? "0" : text;
}

}  // namespace

JsonField::JsonField(const Record_addr &address, const LEX_CSTRING *name,
                     TABLE_SHARE *share)
    : Field_blob(address.ptr(), address.null_ptr(), address.null_bit(), NONE, name, share,
                 kLengthBytes, &my_charset_utf8mb4_bin) {}

const Type_handler *JsonField::type_handler() const { return json::type; }

void JsonField::make_send_field(Send_field *description) {
  Field_blob::make_send_field(description);
  description->set_handler(json::type);
}

String *JsonField::val_str(String *buffer, String *result) {
  Field_blob::val_str(buffer, result);
  // What a NOT NULL column holds when it was given nothing.
  if (!result->length()) result->set(STRING_WITH_LEN("null"), charset());
  return result;
}

bool JsonField::send(Protocol *protocol) {
  // A blob would send its stored bytes. NOLINTNEXTLINE(bugprone-parent-virtual-call)
  return Field::send(protocol);
}

Value JsonField::read() {
  String text;
  Value found;
  attempt([&] { found = value_of_printed(*val_str(&text, &text), {"cast", 1}); });
  return found;
}

longlong JsonField::val_int() { return to_integer(read(), field_name.str); }

double JsonField::val_real() { return to_double(read(), field_name.str); }

my_decimal *JsonField::val_decimal(my_decimal *buffer) {
  return to_decimal(read(), field_name.str, buffer);
}

bool JsonField::get_date(MYSQL_TIME *time, date_mode_t) {
  return to_time(read(), field_name.str, time);
}

/** Only values of this type get into such a table, though upstream passes them as text.
 */
bool JsonField::is_temporary_result() const {
  return table->s->tmp_table == INTERNAL_TMP_TABLE && !table->s->table_cache_key.length;
}

/** The engine of a temporary result compares the text. */
bool JsonField::tells_rows_apart() const {
  // The list that `group` points to may be gone.
  if (!is_temporary_result() || !(table->group || table->distinct) || !table->key_info)
    return false;
  const KEY_PART_INFO *parts = table->key_info->key_part;
  return std::any_of(parts, parts + table->key_info->user_defined_key_parts,
                     [this](const KEY_PART_INFO &part) { return part.field == this; });
}

std::string JsonField::full_name() const {
  const char *owner = table->s->table_name.str;
  return std::string(owner ? owner : "") + '.' + field_name.str;
}

int JsonField::refuse_other_type() const {
  report(bad_column_text({"not a JSON text, may need CAST", 0}, full_name()));
  return -1;
}

int JsonField::store(const char *text, size_t length, CHARSET_INFO *charset) {
  const String given(text, length, charset);
  if (is_temporary_result()) return store_printed(given);
  std::string normal;
  const bool is_valid = attempt([&] {
    if (charset == &my_charset_bin) throw binary_string();
    String converted;
    const String &utf8 = in_utf8(given, &converted);
    try {
      const Value document = parse(utf8.ptr(), utf8.end());
      if (utf8.length() > kLongestName && has_long_name(document)) throw name_too_long();
      normal = text_of(document);
    } catch (const BadText &fault) {
      throw bad_column_text(fault, full_name());
    }
  });
  if (is_valid) return Field_blob::store(normal.data(), normal.size(), field_charset());
  reset();
  return -1;
}

int JsonField::store_printed(const String &text) {
  if (!tells_rows_apart())
    return Field_blob::store(text.ptr(), text.length(), text.charset());
  std::string normal;
  if (!attempt([&] { normal = text_for_grouping(value_of_printed(text, {"cast", 1})); }))
    return -1;
  return Field_blob::store(normal.data(), normal.size(), field_charset());
}

int JsonField::store_field(Field *source) {
  if (source->type_handler() == json::type || source->cmp_type() != STRING_RESULT)
    return source->save_in_field(this);
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer;
  const String *text = source->val_str(&buffer);
  return store(text->ptr(), text->length(), text->charset());
}

int JsonField::save_in_field(Field *target) {
  if (!takes_text(*target)) return store_converted(read(), field_name.str, target);
  String text;
  return json::store_printed(target, *val_str(&text, &text));
}

bool JsonField::memcpy_field_possible(const Field *source) const {
  return source->type_handler() == json::type && !tells_rows_apart() &&
         Field_blob::memcpy_field_possible(source);
}

Field::Copy_func *JsonField::get_copy_func(const Field *) const {
  return copy_through_store;
}

Field::Copy_func *JsonField::get_copy_func_to(const Field *) const {
  return copy_through_save;
}

}  // namespace json
}  // namespace outrider
