// SPDX-License-Identifier: GPL-2.0-only
// The functions that ask something about a document.
#include "mariadb.h"
#include "sql_class.h"

#include "bodies.h"

#include <algorithm>
#include <unordered_map>

#include "encode.h"
#include "call.h"
#include "key.h"
#include "parse.h"

namespace outrider {
namespace json {

namespace {

bool give(size_t number, Value *result) {
  *result = Value::of_integer(Kind::kSigned, int64_t(number));
  return true;
}

/** The first argument, or its part that an optional path names. */
bool read_part(Call &call, Document &document, uint path_argument, Wrapping wrapping,
               Value *part) {
  const Path whole;
  const Path *path =
      path_argument < call.count() ? call.path_without_wildcard(path_argument) : &whole;
  return path && document.copy_one(*path, wrapping, part);
}

bool read_part(Call &call, Wrapping wrapping, Value *part) {
  Document document = call.unparsed(0);
  return !document.is_null() && read_part(call, document, 1, wrapping, part);
}

bool read_one_or_all(Call &call, bool *wants_all) {
  std::string word;
  if (!read_text(call.item(1), &word)) return false;
  *wants_all = !strcasecmp(word.c_str(), "all");
  if (!*wants_all && strcasecmp(word.c_str(), "one") != 0)
    throw not_one_or_all(call.name());
  return true;
}

bool is_within(const Value &wanted, const Value &value);

bool are_elements_within(const Value *wanted, const Value *end, const Value &array) {
  std::vector<std::string> scalars;
  for (const Value &element : array.items)
    if (!element.is_container()) scalars.push_back(comparison_key(element));
  std::sort(scalars.begin(), scalars.end());
  return std::all_of(wanted, end, [&](const Value &part) {
    if (!part.is_container() &&
        std::binary_search(scalars.begin(), scalars.end(), comparison_key(part)))
      return true;
    return std::any_of(array.items.begin(), array.items.end(), [&](const Value &element) {
      return element.is_container() && (element.is_array() || !part.is_array()) &&
             is_within(part, element);
    });
  });
}

bool is_within(const Value &wanted, const Value &value) {
  const Value *parts = wanted.items.data(), *end = parts + wanted.items.size();
  if (value.is_array())
    return wanted.is_array() ? are_elements_within(parts, end, value)
                             : are_elements_within(&wanted, &wanted + 1, value);
  if (!value.is_object())
    return !wanted.is_container() && comparison_key(wanted) == comparison_key(value);
  return wanted.is_object() && std::all_of(parts, end, [&](const Value &member) {
           const Value *same = value.member(member.name);
           return same && is_within(member, *same);
         });
}

const char *opaque_name(int64_t column_type) {
  if (column_type == MYSQL_TYPE_BIT) return "BIT";
  const bool is_bytes =
      column_type == MYSQL_TYPE_VARCHAR ||
      (column_type >= MYSQL_TYPE_TINY_BLOB && column_type <= MYSQL_TYPE_STRING);
  return is_bytes ? "BLOB" : "OPAQUE";
}

/** Finds the strings that match as with LIKE, and then their paths. */
class Search {
 public:
  Search(const String &pattern, int escape, bool wants_all)
      : m_pattern(pattern), m_escape(escape), m_wants_all(wants_all) {}

  void look_in(const Value &value) {
    if (!m_wants_all && !m_found.items.empty()) return;
    for (const Value &item : value.items) look_in(item);
    if (value.kind == Kind::kString && matches(value.text) &&
        m_places.emplace(&value, m_found.items.size()).second)
      m_found.items.emplace_back(Kind::kString);
  }

  Value paths_in(const Value &document) {
    std::string path = "$";
    name(document, &path);
    return std::move(m_found);
  }

 private:
  bool matches(const std::string &characters) const {
    CHARSET_INFO *const collation = m_pattern.charset();
    StringBuffer<STRING_BUFFER_USUAL_SIZE> text;
    uint replaced;
    if (text.copy(characters.data(), characters.size(), &my_charset_utf8mb4_bin,
                  collation, &replaced))
      throw std::bad_alloc();
    return !collation->wildcmp(text.ptr(), text.end(), m_pattern.ptr(), m_pattern.end(),
                               m_escape, '_', '%');
  }

  void name(const Value &value, std::string *path) {
    const auto place = m_places.find(&value);
    if (place != m_places.end()) m_found.items[place->second].text = *path;
    const size_t length = path->size();
    for (const Value &item : value.items) {
      append_step(value, item, path);
      name(item, path);
      path->resize(length);
    }
  }

  const String &m_pattern;
  const int m_escape;
  const bool m_wants_all;
  Value m_found{Kind::kArray};
  std::unordered_map<const Value *, size_t> m_places;
};

int read_escape(Call &call) {
  std::string text;
  if (call.count() < 4) return '\\';
  if (!call.item(3)->const_during_execution()) throw bad_escape();
  if (!read_text(call.item(3), &text) || text.empty()) return '\\';
  my_wc_t character;
  const auto *start = reinterpret_cast<const uchar *>(text.data());
  if (my_charset_utf8mb4_bin.mb_wc(&character, start, start + text.size()) !=
      int(text.size()))
    throw bad_escape();
  return int(character);
}

}  // namespace

bool valid(Call &call, Value *result) {
  Item *item = call.item(0);
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer, converted;
  const String *text = item->val_str(&buffer);
  if (!text) return false;
  // Each write checks a JSON column, which holds nothing else.
  if (item->type_handler() == type) return give(true, result);
  if (!is_string(item) || text->charset() == &my_charset_bin) return give(false, result);
  try {
    const String &utf8 = in_utf8(*text, &converted);
    parse(utf8.ptr(), utf8.end());
    return give(true, result);
  } catch (const BadText &) {
    return give(false, result);
  }
}

bool type_name(Call &call, Value *result) {
  static const char *const kNames[] = {
      "NULL",     "INTEGER", "UNSIGNED INTEGER", "DOUBLE", "DECIMAL", "STRING",
      "OBJECT",   "ARRAY",   "BOOLEAN",          "DATE",   "TIME",    "DATETIME",
      "TIMESTAMP"};
  if (!call.document(0, result)) return false;
  result->text = result->kind == Kind::kOpaque ? opaque_name(result->integer)
                                               : kNames[int(result->kind)];
  return true;
}

bool depth(Call &call, Value *result) {
  return call.document(0, result) && give(result->depth(), result);
}

bool length(Call &call, Value *result) {
  return read_part(call, Wrapping::kOn, result) &&
         give(result->is_container() ? result->items.size() : 1, result);
}

bool storage_size(Call &call, Value *result) {
  return call.document(0, result) && give(encode(*result).size(), result);
}

bool keys(Call &call, Value *result) {
  if (!read_part(call, Wrapping::kOff, result) || !result->is_object()) return false;
  result->kind = Kind::kArray;
  for (Value &member : result->items)
    member = Value(Kind::kString, std::move(member.name));
  return true;
}

bool extract(Call &call, Value *result) {
  Document document = call.unparsed(0);
  if (document.is_null()) return false;
  *result = Value(Kind::kArray);
  for (uint i = 1; i < call.count(); i++) {
    const Path *path = call.path(i);
    if (!path) return false;
    if (call.count() == 2 && !path->has_wildcard)
      return document.copy_one(*path, Wrapping::kOn, result);
    document.copy(*path, Wrapping::kOn, &result->items);
  }
  return !result->items.empty();
}

bool contains(Call &call, Value *result) {
  Document document = call.unparsed(0);
  Value wanted;
  return !document.is_null() && call.document(1, &wanted) &&
         read_part(call, document, 2, Wrapping::kOn, result) &&
         give(is_within(wanted, *result), result);
}

bool contains_path(Call &call, Value *result) {
  Document document = call.unparsed(0);
  bool wants_all;
  if (document.is_null() || !read_one_or_all(call, &wants_all)) return false;
  for (uint i = 2; i < call.count(); i++) {
    const Path *path = call.path(i);
    if (!path) return false;
    if (document.has(*path) != wants_all) return give(!wants_all, result);
  }
  return give(wants_all, result);
}

bool search(Call &call, Value *result) {
  const int escape = read_escape(call);
  Value document;
  bool wants_all;
  if (!call.document(0, &document) || !read_one_or_all(call, &wants_all)) return false;
  std::vector<Value *> places;
  if (call.count() <= 4) places.push_back(&document);
  for (uint i = 4; i < call.count(); i++) {
    const Path *path = call.path(i);
    if (!path) return false;
    for (Value *place : find(&document, *path, Wrapping::kOff)) places.push_back(place);
  }

  // As with LIKE, the collation of a column or of COLLATE decides, and a constant's does
  // not.
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer, pattern;
  const String *given = call.item(2)->val_str(&buffer);
  if (!given) return false;
  const DTCollation &own = call.item(2)->collation;
  const bool decides =
      own.derivation <= DERIVATION_IMPLICIT && own.collation->mbminlen == 1;
  uint replaced;
  if (pattern.copy(given, decides ? own.collation : &my_charset_utf8mb4_bin, &replaced))
    throw std::bad_alloc();

  Search strings(pattern, escape, wants_all);
  for (const Value *place : places) strings.look_in(*place);
  *result = strings.paths_in(document);
  if (result->items.empty()) return false;
  if (result->items.size() == 1) result->become(std::move(result->items[0]));
  return true;
}

}  // namespace json
}  // namespace outrider
