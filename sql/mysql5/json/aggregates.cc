// SPDX-License-Identifier: GPL-2.0-only
// JSON_ARRAYAGG and JSON_OBJECTAGG. Upstream's stop at group_concat_max_len.
#include "mariadb.h"
#include "sql_class.h"
#include "item_jsonfunc.h"

#include "functions.h"

#include <algorithm>

#include "call.h"

namespace outrider {
namespace json {

namespace {

/** An array's has one argument, and an object's has two. */
class Aggregate final : public AsJson<Item_sum>, public Producer {
 public:
  Aggregate(THD *thd, List<Item> &arguments) : AsJson(thd, arguments) {
    quick_group = false;
  }
  Aggregate(THD *thd, Aggregate *original)
      : AsJson(thd, static_cast<Item_sum *>(original)) {
    clear();
  }

  // Upstream treats both as it does this one: it sorts, and then adds a group's rows.
  Sumfunctype sum_func() const override { return JSON_OBJECTAGG_FUNC; }
  const Type_handler *type_handler() const override { return json::type; }
  LEX_CSTRING func_name_cstring() const override {
    return is_object() ? LEX_CSTRING{STRING_WITH_LEN("json_objectagg(")}
                       : LEX_CSTRING{STRING_WITH_LEN("json_arrayagg(")};
  }

  bool fix_fields(THD *thd, Item **self) override {
    if (init_sum_func_check(thd)) return true;
    for (uint i = 0; i < arg_count; i++) {
      if (args[i]->fix_fields_if_needed_for_scalar(thd, &args[i])) return true;
      with_flags |= args[i]->with_flags & ~item_with_t::FIELD;
    }
    collation.set(&my_charset_utf8mb4_bin, DERIVATION_IMPLICIT);
    max_length = UINT32_MAX;
    set_maybe_null();
    result_field = nullptr;
    clear();
    if (check_sum_func(thd, self)) return true;
    std::copy_n(args, arg_count, orig_args);
    base_flags |= item_base_t::FIXED;
    return false;
  }

  void clear() override {
    m_rows = Value(is_object() ? Kind::kObject : Kind::kArray);
    m_bytes = 0;
    null_value = true;
  }
  void cleanup() override {
    clear();
    Item_sum::cleanup();
  }

  bool add() override {
    return !attempt([&] {
      Call call(is_object() ? "json_objectagg" : "json_arrayagg");
      call.with(args, arg_count);
      std::string name = is_object() ? call.member_name(0) : "";
      Value row = call.value(arg_count - 1);
      row.name.swap(name);
      keep(std::move(row));
    });
  }

  bool produce(Value *value) override {
    null_value = m_rows.items.empty();
    if (null_value) return false;
    if (is_object()) m_rows.sort_members();
    *value = m_rows;
    return true;
  }

  String *val_str(String *buffer) override {
    String *text = nullptr;
    attempt([&] {
      if (is_object()) m_rows.sort_members();
      if (!m_rows.items.empty()) text = as_result(text_of(m_rows), func_name(), buffer);
    });
    null_value = !text;
    return text;
  }

  // No temporary table holds a group's state.
  void reset_field() override { DBUG_ASSERT(false); }
  void update_field() override { DBUG_ASSERT(false); }

  Item *copy_or_same(THD *thd) override {
    return new (thd->mem_root) Aggregate(thd, this);
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<Aggregate>(thd, this);
  }

 private:
  bool is_object() const { return arg_count == 2; }

  static size_t weight_of(const Value &value) {
    size_t bytes = 1 + value.name.size() + value.text.size();
    for (const Value &item : value.items) bytes += weight_of(item);
    return bytes;
  }

  /** Memory is bounded by what a result could hold. */
  void keep(Value row) {
    m_bytes += weight_of(row);
    m_rows.items.push_back(std::move(row));
    null_value = false;
    const ulong limit = current_thd->variables.max_allowed_packet;
    if (m_bytes <= 2 * size_t{limit}) return;
    if (is_object()) m_rows.sort_members();
    m_bytes = weight_of(m_rows);
    if (m_bytes <= limit) return;
    my_error(ER_WARN_ALLOWED_PACKET_OVERFLOWED, MYF(0),
             is_object() ? "json_objectagg" : "json_arrayagg", limit);
    throw reported();
  }

  Value m_rows;
  size_t m_bytes = 0;
};

}  // namespace

Item_sum *make_aggregate(THD *thd, Item *name, Item *value) {
  List<Item> arguments;
  if ((name && arguments.push_back(name, thd->mem_root)) ||
      arguments.push_back(value, thd->mem_root))
    return nullptr;
  return new (thd->mem_root) Aggregate(thd, arguments);
}

}  // namespace json
}  // namespace outrider
