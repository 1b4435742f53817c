// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "definitions.h"

#include "mysql5/files.h"
#include "mysql5/mode.h"
#include "mysql5/takeover/sql.h"

namespace outrider {
namespace mysql5 {

namespace {

/** @return a virtual column of a key whose columns are all NOT NULL, or null */
Create_field *virtual_part(Key &key, List<Create_field> &columns) {
  Create_field *found = nullptr;
  for (const Key_part_spec &part : key.columns)
    for (Create_field &column : columns) {
      if (!column.field_name.streq(part.field_name)) continue;
      if (!(column.flags & NOT_NULL_FLAG)) return nullptr;
      if (column.vcol_info && !column.stored_in_db()) found = &column;
    }
  return found;
}

bool check_for_null_instead(THD *thd, Create_field *column) {
  Item *name = new (thd->mem_root) Item_field(thd, nullptr, column->field_name);
  Item *test = name ? new (thd->mem_root) Item_func_isnotnull(thd, name) : nullptr;
  if (test && column->check_constraint)
    test = new (thd->mem_root) Item_cond_and(thd, test, column->check_constraint->expr);
  column->check_constraint = test ? add_virtual_expression(thd, test) : nullptr;
  column->flags &= ~(NOT_NULL_FLAG | NO_DEFAULT_VALUE_FLAG);
  return !column->check_constraint;
}

}  // namespace

Virtual_column_info *column_check(const Create_field &column,
                                  Virtual_column_info *given) {
  if (!given || !is_57()) return given;
  const Item_func *call = given->expr->get_item_func();
  const Item_func::Functype kind = call ? call->functype() : Item_func::UNKNOWN_FUNC;
  const bool is_ours = kind == Item_func::JSON_VALID_FUNC ||
                       (kind == Item_func::ISNOTNULL_FUNC && !column.stored_in_db());
  return is_ours ? given : nullptr;
}

bool give_default(THD *thd, Item *selected, Create_field *column) {
  if (!is_57() || selected->real_item()->type() == Item::FIELD_ITEM ||
      (column->flags & (NOT_NULL_FLAG | BLOB_FLAG)) != NOT_NULL_FLAG)
    return false;
  const enum_field_types type = column->type_handler()->field_type();
  const bool is_number = column->type_handler()->result_type() != STRING_RESULT;
  const bool is_zero_allowed =
      type == MYSQL_TYPE_TIME ||
      (column->type_handler()->cmp_type() == TIME_RESULT &&
       type != MYSQL_TYPE_TIMESTAMP && !(thd->variables.sql_mode & MODE_NO_ZERO_DATE));
  Item *value;
  if (is_number || is_zero_allowed)
    value = new (thd->mem_root) Item_int(thd, 0);
  else if (column->type_handler()->is_general_purpose_string_type())
    value = new (thd->mem_root) Item_string_sys(thd, "");
  else
    return false;
  column->default_value = value ? add_virtual_expression(thd, value) : nullptr;
  return !column->default_value;
}

bool keep_virtual_keys_secondary(THD *thd, Alter_info *definition) {
  if (!accepts_syntax()) return false;
  for (const Key &key : definition->key_list)
    if (key.type == Key::PRIMARY) return false;
  for (Key &key : definition->key_list) {
    Create_field *column =
        key.type == Key::UNIQUE ? virtual_part(key, definition->create_list) : nullptr;
    if (column && check_for_null_instead(thd, column)) return true;
  }
  return false;
}

bool has_virtual_primary_key(const TABLE_SHARE &table) {
  if (!table.virtual_fields || table.primary_key == MAX_KEY) return false;
  const KEY &key = table.key_info[table.primary_key];
  for (uint i = 0; i < key.user_defined_key_parts; i++)
    if (!table.field[key.key_part[i].fieldnr - 1]->stored_in_db()) return true;
  return false;
}

void warn_of_virtual_primary_key(const TABLE_SHARE &table) {
  if (!has_virtual_primary_key(table)) return;
  const std::string name = printable(quoted(table.db.str, table.table_name.str));
  sql_print_warning(
      "A virtual column of %s serves as its primary key, and reads wrongly. Run: ALTER "
      "TABLE %s FORCE, ALGORITHM = COPY;",
      name.c_str(), name.c_str());
}

}  // namespace mysql5
}  // namespace outrider
