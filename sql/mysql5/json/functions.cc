// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "item_create.h"

#include "functions.h"

#include "bodies.h"
#include "call.h"

namespace outrider {
namespace json {

namespace {

constexpr uint kAny = UINT_MAX;

class Builder final : public Create_native_func {
 public:
  Builder(const char *name, Function::Result result, decltype(Function::body) body,
          uint least, uint most, uint group = 1) noexcept
      : function{name, result, body, least, most, group} {}

  Item *create_native(THD *thd, const LEX_CSTRING *name, List<Item> *given) override {
    List<Item> none, &arguments = given ? *given : none;
    const uint count = arguments.elements;
    if (count < function.least_arguments || count > function.most_arguments ||
        (count - function.least_arguments) % function.group) {
      my_error(ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT, MYF(0), name->str);
      return nullptr;
    }
    status_var_increment(thd->status_var.feature_json);
    return make_call(thd, function, arguments);
  }

  const Function function;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays)
Builder builders[] = {
    {"json_extract", Function::kJson, extract, 2, kAny},
    {"json_unquote", Function::kText, unquote, 1, 1},
    {"json_array", Function::kJson, array, 0, kAny},
    {"json_array_append", Function::kJson, edited<append_to_array>, 3, kAny, 2},
    {"json_array_insert", Function::kJson, edited<insert_into_array>, 3, kAny, 2},
    {"json_contains", Function::kBoolean, contains, 2, 3},
    {"json_contains_path", Function::kBoolean, contains_path, 3, kAny},
    {"json_depth", Function::kInteger, depth, 1, 1},
    {"json_insert", Function::kJson, edited<insert>, 3, kAny, 2},
    {"json_keys", Function::kJson, keys, 1, 2},
    {"json_length", Function::kInteger, length, 1, 2},
    {"json_merge", Function::kJson, merged, 2, kAny},
    {"json_merge_patch", Function::kJson, patched, 2, kAny},
    {"json_merge_preserve", Function::kJson, merged, 2, kAny},
    {"json_object", Function::kJson, object, 0, kAny, 2},
    {"json_pretty", Function::kText, pretty, 1, 1},
    {"json_quote", Function::kText, quote, 1, 1},
    {"json_remove", Function::kJson, removed, 2, kAny},
    {"json_replace", Function::kJson, edited<replace>, 3, kAny, 2},
    {"json_search", Function::kJson, search, 3, kAny},
    {"json_set", Function::kJson, edited<set>, 3, kAny, 2},
    {"json_storage_size", Function::kInteger, storage_size, 1, 1},
    {"json_type", Function::kText, type_name, 1, 1},
    {"json_valid", Function::kBoolean, valid, 1, 1}};

const Function &extract_function = builders[0].function;
const Function &unquote_function = builders[1].function;
const Function cast_function = {"cast_as_json", Function::kJson, cast, 1, 1, 1};
const Function geojson_function = {"st_asgeojson", Function::kJson, geojson, 1, 1, 1};

Item *call(THD *thd, const Function &function, std::initializer_list<Item *> arguments) {
  List<Item> list;
  for (Item *argument : arguments)
    if (!argument || list.push_back(argument, thd->mem_root)) return nullptr;
  return make_call(thd, function, list);
}

/** Upstream's function, with a result of our type. */
class GeoJsonBuilder final : public Create_func, public Sql_alloc {
 public:
  explicit GeoJsonBuilder(Create_func *stock) : m_stock(stock) {}

  Item *create_func(THD *thd, const LEX_CSTRING *name, List<Item> *arguments) override {
    return call(thd, geojson_function, {m_stock->create_func(thd, name, arguments)});
  }

 private:
  Create_func *const m_stock;
};

}  // namespace

Create_func *builder_of(const LEX_CSTRING &name, Create_func *stock) {
  if (!is_in_force()) return stock;
  const auto is = [&](const char *wanted) {
    return name.length == strlen(wanted) && !strncasecmp(name.str, wanted, name.length);
  };
  if (stock && is(geojson_function.name))
    return new (current_thd->mem_root) GeoJsonBuilder(stock);
  if (name.length < 5 || strncasecmp(name.str, "json_", 5) != 0) return stock;
  for (Builder &builder : builders)
    if (is(builder.function.name)) return &builder;
  return stock;
}

Item *make_extract(THD *thd, Item *document, Item *path) {
  return call(thd, extract_function, {document, path});
}

Item *make_unquote(THD *thd, Item *value) { return call(thd, unquote_function, {value}); }

Item *make_cast(THD *thd, Item *value) { return call(thd, cast_function, {value}); }

}  // namespace json
}  // namespace outrider
