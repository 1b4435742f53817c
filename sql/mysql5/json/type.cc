// SPDX-License-Identifier: GPL-2.0-only
// Upstream's Field hides its assignment, though it is meant to be copied.
#pragma GCC diagnostic ignored "-Wdeprecated-copy"
#include "mariadb.h"
#include "sql_class.h"
#include "item_jsonfunc.h"
#include "sql_type_json.h"

#include "type.h"

#include "as_json.h"
#include "column.h"
#include "json_field.h"
#include "mysql5/mode.h"

namespace outrider {
namespace json {

namespace {

thread_local unsigned stock_scripts;

/** A subquery's result, an aggregate's, or a constant. */
class Cache final : public AsJson<Item_cache_str> {
 public:
  using AsJson::AsJson;

  // A string constant would not be JSON.
  Item *convert_to_basic_const_item(THD *) override { return this; }

 protected:
  Item *shallow_copy(THD *thd) const override { return get_item_copy<Cache>(thd, this); }
};

/** A group's value. */
class Copy final : public AsJson<Item_copy_string> {
 public:
  using AsJson::AsJson;

  void copy() override {
    AsJson::copy();
    // Or REPEAT would build its result there, and a ROLLUP would read that.
    str_value.mark_as_const();
  }

 protected:
  Item *shallow_copy(THD *thd) const override { return get_item_copy<Copy>(thd, this); }
};

/** What was logged is replayed as it is. @return whether it gave the error */
bool lacks_prefix(const Key_part_spec &part) {
  const THD *thd = current_thd;
  if (part.length || thd->slave_thread || thd->variables.pseudo_slave_mode) return false;
  report(in_key(part.field_name.str));
  return true;
}

class Handler final : public Type_handler_long_blob_json {
 public:
  Handler() noexcept { set_name(Name(STRING_WITH_LEN("json"))); }

  enum_field_types type_code_for_protocol() const override {
    return enum_field_types(mysql5::kJsonColumnType);
  }
  CHARSET_INFO *charset_for_protocol(const Item *item) const override {
    return item->type() == Item::FIELD_ITEM ? &my_charset_bin : item->collation.collation;
  }

  const Type_handler *type_handler_for_tmp_table(const Item *) const override {
    return this;
  }
  const Type_handler *type_handler_for_union(const Item *) const override { return this; }
  const Type_handler *type_handler_adjusted_to_max_octet_length(
      uint, CHARSET_INFO *) const override {
    return this;
  }
  /** In 5.7 a UNION gives text. */
  bool union_element_finalize(Item_type_holder *result) const override {
    result->set_handler(&type_handler_long_blob);
    return false;
  }

  Field *make_table_field(MEM_ROOT *root, const LEX_CSTRING *name,
                          const Record_addr &address, const Type_all_attributes &,
                          TABLE_SHARE *share) const override {
    return new (root) JsonField(address, name, share);
  }
  Field *make_table_field_from_def(TABLE_SHARE *share, MEM_ROOT *root,
                                   const LEX_CSTRING *name, const Record_addr &address,
                                   const Bit_addr &, const Column_definition_attributes *,
                                   uint32) const override {
    return new (root) JsonField(address, name, share);
  }

  /** A column of CREATE ... SELECT, or one that held binary JSON, has no check yet. */
  bool Column_definition_prepare_stage1(
      THD *thd, MEM_ROOT *root, Column_definition *column, column_definition_type_t use,
      const Column_derived_attributes *derived) const override {
    if (use == COLUMN_DEFINITION_TABLE_FIELD && !column->check_constraint) {
      // Upstream's function for this works only while a statement is being parsed.
      Item *name = new (thd->mem_root) Item_field(thd, nullptr, column->field_name);
      Item *is_valid =
          name ? new (thd->mem_root) Item_func_json_valid(thd, name) : nullptr;
      if (!is_valid ||
          !(column->check_constraint = add_virtual_expression(thd, is_valid)))
        return true;
    }
    return Type_handler_long_blob_json::Column_definition_prepare_stage1(
        thd, root, column, use, derived);
  }
  /** CONVERT TO CHARACTER SET leaves it alone. */
  bool Column_definition_bulk_alter(Column_definition *,
                                    const Column_derived_attributes *,
                                    const Column_bulk_alter_attributes *) const override {
    return false;
  }

  // 5.7 refuses any index. One on a prefix stays, as earlier tables and dumps have those.
  bool Key_part_spec_init_primary(Key_part_spec *part, const Column_definition &column,
                                  const ::handler *file) const override {
    return lacks_prefix(*part) ||
           Type_handler_long_blob_json::Key_part_spec_init_primary(part, column, file);
  }
  bool Key_part_spec_init_multiple(Key_part_spec *part, const Column_definition &column,
                                   const ::handler *file) const override {
    return lacks_prefix(*part) ||
           Type_handler_long_blob_json::Key_part_spec_init_multiple(part, column, file);
  }

  Item_cache *Item_get_cache(THD *thd, const Item *item) const override {
    return new (thd->mem_root) Cache(thd, item);
  }
  Item_copy *create_item_copy(THD *thd, Item *item) const override {
    return new (thd->mem_root) Copy(thd, item);
  }
  int Item_save_in_field(Item *item, Field *column, bool no_conversions) const override {
    return store(item, column, no_conversions);
  }
  longlong Item_val_int_signed_typecast(Item *item) const override {
    return item->val_int();
  }
  longlong Item_val_int_unsigned_typecast(Item *item) const override {
    return item->val_int();
  }
  void Item_get_date(THD *, Item *item, Temporal::Warn *, MYSQL_TIME *time,
                     date_mode_t) const override {
    time_of(item, time);
  }

  bool Item_sum_hybrid_fix_length_and_dec(Item_sum_hybrid *extreme) const override {
    extreme->Type_std_attributes::set(extreme->get_arg(0));
    extreme->set_handler(this);
    return false;
  }

  // COALESCE, IF, CASE and the like.
  bool Item_hybrid_func_fix_attributes(THD *thd, const LEX_CSTRING &name,
                                       Type_handler_hybrid_field_type *result,
                                       Type_all_attributes *attributes, Item **items,
                                       uint count) const override {
    const bool failed = type_handler_long_blob.Item_hybrid_func_fix_attributes(
        thd, name, result, attributes, items, count);
    result->set_handler(this);
    return failed;
  }
  double Item_func_hybrid_field_type_val_real(
      Item_func_hybrid_field_type *item) const override {
    return double_of(item);
  }
  longlong Item_func_hybrid_field_type_val_int(
      Item_func_hybrid_field_type *item) const override {
    return integer_of(item);
  }
  my_decimal *Item_func_hybrid_field_type_val_decimal(Item_func_hybrid_field_type *item,
                                                      my_decimal *buffer) const override {
    return decimal_of(item, buffer);
  }
  void Item_func_hybrid_field_type_get_date(THD *, Item_func_hybrid_field_type *item,
                                            Temporal::Warn *, MYSQL_TIME *time,
                                            date_mode_t) const override {
    time_of(item, time);
  }
};

const Handler handler;

/** How the server prints the check of a JSON column. */
std::string check_of(const Field &column) {
  std::string text = "json_valid(`";
  for (const char *c = column.field_name.str; *c; c++) text.append(*c == '`' ? 2 : 1, *c);
  return text + "`)";
}

}  // namespace

const Type_handler *const type = &handler;

JsonField::JsonField(const Field_blob &text) : Field_blob(text) {}

StockJson::StockJson() { stock_scripts++; }
StockJson::~StockJson() { stock_scripts--; }

bool is_in_force() { return mysql5::is_57() && !stock_scripts; }

const Type_handler *declared_type(THD *thd) {
  const Column_definition *column = thd->lex->last_field;
  const bool is_compressed = column && column->compression_method();
  return is_in_force() && !is_compressed ? type : &type_handler_long_blob_json;
}

void adopt_column(const TABLE_SHARE &table, Field *column, const uchar *check,
                  size_t length) {
  // The server reads and writes its own tables as text.
  if (!mysql5::is_57() || !strcmp(table.db.str, "mysql") ||
      column->type_handler() != &type_handler_long_blob ||
      column->charset() != &my_charset_utf8mb4_bin || column->compression_method() ||
      check_of(*column) != std::string(reinterpret_cast<const char *>(check), length))
    return;
  const Field_blob text(*static_cast<Field_blob *>(column));
  column->~Field();
  ::new (column) JsonField(text);
}

bool is_type_check(const TABLE &table, const Virtual_column_info *check) {
  for (Field **column = table.field; *column; column++)
    if ((*column)->check_constraint == check) return (*column)->type_handler() == type;
  return false;
}

int store_printed(Field *column, const String &text) {
  if (column->type_handler() == type)
    return static_cast<JsonField *>(column)->store_printed(text);
  return column->store(text.ptr(), text.length(), text.charset());
}

}  // namespace json
}  // namespace outrider
