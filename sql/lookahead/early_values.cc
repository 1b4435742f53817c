// SPDX-License-Identifier: GPL-2.0-only
#include "early_values.h"

#include <algorithm>

namespace outrider {

namespace {

/** These keep no state from which a later evaluation could differ, or omit a warning. */
bool is_pure(const Item_func &function) {
  static const char *const names[] = {"+",
                                      "-",
                                      "*",
                                      "/",
                                      "date_add_interval",
                                      "cast_as_date",
                                      "cast_as_datetime",
                                      "curdate",
                                      "now",
                                      "date",
                                      "concat",
                                      "convert",
                                      "get_user_var",
                                      "current_timestamp"};
  return std::any_of(std::begin(names), std::end(names), [&](const char *name) {
    return !strcmp(name, function.func_name());
  });
}

/** @return what to evaluate for a simple constant, or nullptr. A cache is passed by: once
filled, it would not give the statement its own warnings. */
Item *simple_constant(Item *item, bool is_argument = false) {
  item = item->this_item()->real_item();
  if (item->type() == Item::CACHE_ITEM) {
    Item *cached = static_cast<Item_cache *>(item)->get_example();
    return cached && !is_argument ? simple_constant(cached) : nullptr;
  }
  if (!item->const_item() || item->cols() != 1) return nullptr;
  if (item->type() == Item::FIELD_ITEM || item->basic_const_item()) return item;
  if (item->type() != Item::FUNC_ITEM) return nullptr;
  const auto &function = *static_cast<Item_func *>(item);
  const bool is_simple =
      is_pure(function) &&
      std::all_of(
          function.arguments(), function.arguments() + function.argument_count(),
          [](Item *argument) { return simple_constant(argument, true) != nullptr; });
  return is_simple ? item : nullptr;
}

}  // namespace

EarlyValues::EarlyValues(THD &thd)
    : m_thd(thd), m_checks(&thd, CHECK_FIELD_IGNORE), m_cut_fields(thd.cuted_fields) {
  thd.push_internal_handler(this);
}

/** THD::used stays as it is: NOW() tells the binary log of itself only when first asked.
 */
EarlyValues::~EarlyValues() {
  m_thd.pop_internal_handler();
  m_thd.cuted_fields = m_cut_fields;
}

bool EarlyValues::text_of(Item &item, CHARSET_INFO &encoding, std::string &text) {
  Item *constant = simple_constant(&item);
  if (!constant || constant->cmp_type() != STRING_RESULT) return false;
  String buffer, converted;
  uint errors = 0;
  const String *value = constant->val_str(&buffer);
  if (!value ||
      converted.copy(value->ptr(), value->length(), value->charset(), &encoding, &errors))
    return false;
  text.assign(converted.ptr() ? converted.ptr() : "", converted.length());
  return !errors;
}

/** Item::save_in_field() would act on NULL and DEFAULT as the real row must. */
bool EarlyValues::store(Item &item, Field &field) {
  DBUG_ASSERT(!field.table->record[0] || field.ptr < field.table->record[0] ||
              field.ptr >= field.table->record[0] + field.table->s->reclength);
  Item *constant = simple_constant(&item);
  // A BLOB's value lives outside the row buffer.
  if (!constant || (field.flags & BLOB_FLAG)) return false;
  m_has_warned = false;
  field.set_notnull();
  if (constant->is_null()) {
    field.set_null();
    return field.real_maybe_null();
  }
  String buffer;
  if (constant->cmp_type() == INT_RESULT) {
    field.store(constant->val_int(), constant->unsigned_flag);
  } else if (constant->type_handler() == &type_handler_hex_hybrid &&
             field.cmp_type() != STRING_RESULT) {
    return false;
  } else if (const String *value = constant->val_str(&buffer)) {
    field.store(value->ptr(), value->length(), value->charset());
  }
  return !m_has_warned;
}

bool EarlyValues::image_of(Item &item, Field &field, std::string &image) {
  const ScratchRow scratch(*field.table, {&field});
  if (!store(item, field) || field.is_real_null()) return false;
  image.assign(reinterpret_cast<const char *>(field.ptr), field.pack_length());
  return true;
}

ScratchRow::ScratchRow(const TABLE &table, std::vector<Field *> fields)
    : m_row(table.s->rec_buff_length),
      m_fields(std::move(fields)),
      m_distance(m_row.data() - table.record[0]) {
  for (Field *field : m_fields) {
    DBUG_ASSERT(!field->null_ptr ||
                size_t(field->null_ptr - table.record[0]) < table.s->reclength);
    field->move_field_offset(m_distance);
  }
}

ScratchRow::~ScratchRow() {
  for (Field *field : m_fields) field->move_field_offset(-m_distance);
}

}  // namespace outrider
