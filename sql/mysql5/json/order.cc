// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_sort.h"

#include "order.h"

#include "key.h"
#include "mysql5/mode.h"
#include "sql_value.h"

namespace outrider {
namespace json {

namespace {

constexpr Argument kOperand = {"<=>", 1};

/** Follows a pointer, because the optimizer goes on replacing what it points to. */
class Key final : public Item_str_func {
 public:
  enum Use { kComparison, kComparisonWithTime, kSort };

  Key(THD *thd, Item **source, Use use) : Item_str_func(thd), m_use(use) {
    collation.set(&my_charset_bin);
    max_length = MAX_BLOB_WIDTH;
    set_maybe_null();
    used_tables_cache = RAND_TABLE_BIT;
    const_item_cache = false;
    // A sort walks the arguments to learn which columns it must read.
    args = source;
    arg_count = 1;
    quick_fix_field();
  }

  String *val_str(String *buffer) override {
    if (m_literal == args[0]) return &m_key_of_literal;
    const bool is_lasting = is_literal(args[0]);
    if (is_lasting) buffer = &m_key_of_literal;
    null_value = true;
    attempt([&] {
      Value value;
      if (!read(&value, buffer)) return;
      if (m_use == kComparisonWithTime) recover_time(&value);
      const std::string key = m_use == kSort ? sort_key(value) : comparison_key(value);
      null_value = buffer->copy(key.data(), key.size(), &my_charset_bin);
    });
    m_literal = is_lasting && !null_value ? args[0] : nullptr;
    return null_value ? nullptr : buffer;
  }

  void cleanup() override {
    m_literal = nullptr;
    Item_str_func::cleanup();
  }

  bool fix_length_and_dec(THD *) override { return false; }
  void print(String *text, enum_query_type type) override { args[0]->print(text, type); }
  LEX_CSTRING func_name_cstring() const override { return {STRING_WITH_LEN("json_key")}; }

 protected:
  Item *shallow_copy(THD *thd) const override { return get_item_copy<Key>(thd, this); }

 private:
  bool read(Value *value, String *buffer) const {
    if (m_use != kSort || !args[0]->get_tmp_table_field())
      return read_value(args[0], kOperand, value);
    const String *text = args[0]->str_result(buffer);
    if (text) *value = value_of_printed(*text, kOperand);
    return text;
  }

  Use m_use;
  const Item *m_literal = nullptr;
  String m_key_of_literal;
};

class KeyHandler final : public Type_handler_long_blob {
 public:
  KeyHandler() noexcept { set_name(Name(STRING_WITH_LEN("json"))); }

  const Type_handler *type_handler_for_comparison() const override { return this; }
  bool can_change_cond_ref_to_const(Item_bool_func2 *, Item *, Item *, Item_bool_func2 *,
                                    Item *, Item *) const override {
    return false;
  }
};

const KeyHandler key_handler;

Item **in_slot(THD *thd, Item *item) {
  return item ? static_cast<Item **>(thd->memdup(&item, sizeof(void *))) : nullptr;
}

Item *key_of(THD *thd, Item **source, Key::Use use) {
  return source ? new (thd->mem_root) Key(thd, source, use) : nullptr;
}

Key::Use use_beside(const Item *other) {
  return other->cmp_type() == TIME_RESULT ? Key::kComparisonWithTime : Key::kComparison;
}

}  // namespace

const Type_handler *const key_type = &key_handler;

bool compares_as_json(const Item *item) { return mysql5::is_57() && is_json(item); }

bool is_comparison(const Item *left, const Item *right) {
  return compares_as_json(left) || compares_as_json(right);
}

bool compare_by_keys(THD *thd, Item ***left, Item ***right) {
  if (!is_comparison(**left, **right)) return false;
  Item **left_key = in_slot(thd, key_of(thd, *left, use_beside(**right)));
  Item **right_key = in_slot(thd, key_of(thd, *right, use_beside(**left)));
  if (!left_key || !right_key) return false;
  *left = left_key;
  *right = right_key;
  return true;
}

bool rules_out_index(const Item_bool_func &condition, const Field &column) {
  if (!mysql5::is_57()) return false;
  const auto *comparison = dynamic_cast<const Item_bool_rowready_func2 *>(&condition);
  if (!comparison || comparison->compare_type_handler() != key_type) return false;
  // A value that equals a number is one, but a value of any type is less or greater.
  const Item_func::Functype kind = comparison->functype();
  return column.cmp_type() == STRING_RESULT ||
         (kind != Item_func::EQ_FUNC && kind != Item_func::EQUAL_FUNC);
}

void sort_by_key(THD *thd, SORT_FIELD *order) {
  if (!mysql5::is_57()) return;
  Item *value = order->item;
  if (order->field && order->field->type_handler() == type)
    value = new (thd->mem_root) Item_field(thd, order->field);
  if (!value || !is_json(value)) return;
  if (Item *key = key_of(thd, in_slot(thd, value), Key::kSort)) {
    order->field = nullptr;
    order->item = key;
  }
}

Item *grouped_by(THD *thd, Item *item) {
  if (!compares_as_json(item)) return item;
  Item *key = key_of(thd, in_slot(thd, item), Key::kComparison);
  return key ? key : item;
}

int compare_values(const Item *item, const String *left, const String *right) {
  if (!compares_as_json(item)) return sortcmp(left, right, item->collation.collation);
  int order = 0;
  attempt([&] {
    order = comparison_key(value_of_printed(*left, kOperand))
                .compare(comparison_key(value_of_printed(*right, kOperand)));
  });
  return order;
}

}  // namespace json
}  // namespace outrider
