// SPDX-License-Identifier: GPL-2.0-only
// The functions that make or change a document.
#include "mariadb.h"
#include "sql_class.h"

#include "bodies.h"

#include "call.h"
#include "parse.h"

namespace outrider {
namespace json {

namespace {

bool read_string(Call &call, std::string *text) {
  if (!read_text(call.item(0), text)) return false;
  if (is_json(call.item(0)) || !is_string(call.item(0)))
    throw not_a_string(call.place(0));
  return true;
}

}  // namespace

bool cast(Call &call, Value *result) {
  Item *item = call.item(0);
  const bool is_text = is_string(item) && item->collation.collation != &my_charset_bin;
  return (is_text ? read_document : read_value)(item, call.place(0), result);
}

bool geojson(Call &call, Value *result) { return call.document(0, result); }

bool array(Call &call, Value *result) {
  *result = Value(Kind::kArray);
  result->items.reserve(call.count());
  for (uint i = 0; i < call.count(); i++) result->items.push_back(call.value(i));
  return true;
}

bool object(Call &call, Value *result) {
  *result = Value(Kind::kObject);
  result->items.reserve(call.count() / 2);
  for (uint i = 0; i < call.count(); i += 2) {
    std::string name = call.member_name(i);
    result->items.push_back(call.value(i + 1));
    result->items.back().name.swap(name);
  }
  result->sort_members();
  return true;
}

bool apply_edits(Edit edit, Call &call, Value *result) {
  if (!call.document(0, result)) return false;
  for (uint i = 1; i < call.count(); i += 2) {
    const Path *path = call.path_without_wildcard(i);
    if (!path) return false;
    if (edit == insert_into_array &&
        (path->steps.empty() || path->steps.back().type != Step::kCell))
      throw not_a_cell();
    edit(result, *path, call.value(i + 1));
  }
  return true;
}

bool removed(Call &call, Value *result) {
  if (!call.document(0, result)) return false;
  for (uint i = 1; i < call.count(); i++) {
    const Path *path = call.path_without_wildcard(i);
    if (!path) return false;
    if (path->steps.empty()) throw whole_document();
    remove(result, *path);
  }
  return true;
}

bool merged(Call &call, Value *result) {
  if (!call.document(0, result)) return false;
  for (uint i = 1; i < call.count(); i++) {
    Value other;
    if (!call.document(i, &other)) return false;
    merge(result, std::move(other));
  }
  return true;
}

bool patched(Call &call, Value *result) {
  bool is_known = call.document(0, result);
  for (uint i = 1; i < call.count(); i++) {
    Value patch;
    // Only an object leaves anything of what came before it.
    is_known = call.document(i, &patch) && (is_known || !patch.is_object());
    if (is_known) apply_patch(result, std::move(patch));
  }
  return is_known;
}

bool quote(Call &call, Value *result) {
  std::string text;
  if (!read_string(call, &text)) return false;
  if (call.item(0)->collation.collation == &my_charset_bin) throw binary_string();
  append_quoted(text, &result->text);
  return true;
}

bool unquote(Call &call, Value *result) try {
  std::string &text = result->text;
  if (is_json(call.item(0))) {
    if (!call.document(0, result)) return false;
    if (result->kind != Kind::kString) text = unquoted_text_of(*result);
    return true;
  }
  if (!read_string(call, &text)) return false;
  if (text.size() > 1 && text.front() == '"' && text.back() == '"')
    *result = parse(text.data(), text.data() + text.size());
  return true;
} catch (const BadText &fault) {
  throw bad_argument_text(fault, call.place(0));
}

bool pretty(Call &call, Value *result) {
  if (!call.document(0, result)) return false;
  result->text = pretty_text_of(*result);
  return true;
}

}  // namespace json
}  // namespace outrider
