// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_show.h"
#include "partition_info.h"
#include "sql_partition.h"

#include "catalogue.h"

#include <string>

#include "expression_text.h"
#include "mysql5/json/type.h"

namespace outrider {
namespace mysql5 {

namespace {

/** A redirected table is known by the address of its name. */
char redirected[][sizeof "session_variables"] = {"global_variables", "session_variables",
                                                 "global_status", "session_status"};

bool names_a_collation(const Field &column) {
  const char *name = column.field_name.str;
  return strstr(name, "COLLAT") || strstr(name, "CHARACTER_SET");
}

/** A name that only MySQL reserves would get no quotes, and a dump would not load there.
 */
bool has_reserved_name(const char *quoted_text) {
  for (const char *name : {"`database`", "`generated`", "`get`", "`io_after_gtids`",
                           "`io_before_gtids`", "`master_bind`", "`optimizer_costs`",
                           "`option`", "`schema`", "`stored`", "`virtual`"})
    if (strcasestr(quoted_text, name)) return true;
  return false;
}

}  // namespace

void spell_current_time(String *text) {
  if (!shows_57) return;
  const std::string lower = "current_timestamp", upper = "CURRENT_TIMESTAMP";
  const std::string given(text->ptr(), text->length());
  const size_t start = given.rfind(lower + '(');
  if (start == std::string::npos ||
      (start && strncasecmp(given.c_str(), "on update ", start) != 0))
    return;
  const std::string digits = given.substr(start + lower.size());
  if (digits.size() > strlen("(6)")) return;
  const std::string spelled =
      given.substr(0, start) + upper + (digits == "()" ? "" : digits);
  text->copy(spelled.data(), spelled.size(), text->charset());
}

void print_generated(Virtual_column_info *expression, String *text) {
  const ShownExpressions shown;
  expression->print(text);
}

bool append_partitions(THD *thd, partition_info *partitions, bool has_options,
                       String *text) {
  uint length;
  const auto generate = [&] {
    return generate_partition_syntax(thd, partitions, &length, has_options, nullptr,
                                     nullptr);
  };
  const char *clause = generate();
  if (clause && !has_reserved_name(clause)) {
    const ulonglong options = thd->variables.option_bits;
    thd->variables.option_bits &= ~OPTION_QUOTE_SHOW_CREATE;
    clause = generate();
    thd->variables.option_bits = options;
  }
  if (!clause) return true;
  const bool needs_55 = partitions->column_list || strstr(clause, "to_seconds(");
  return text->append(needs_55 ? "\n/*!50500" : "\n/*!50100", strlen("\n/*!50100")) ||
         text->append(clause, length) || text->append(STRING_WITH_LEN(" */"));
}

bool hides_default(const Field &column) {
  if (shows_57 && column.vcol_info) return true;
  return shows_57 && column.type() == MYSQL_TYPE_BLOB && !column.default_value &&
         column.type_handler() != json::type;
}

void respell_row(TABLE *table) {
  if (!shows_57) return;
  MY_BITMAP *read_set = dbug_tmp_use_all_columns(table, &table->read_set);
  for (Field **each = table->field; *each; each++) {
    Field *column = *each;
    if (column->type() == MYSQL_TYPE_BLOB && column->is_null() &&
        !strcmp(column->field_name.str, "GENERATION_EXPRESSION")) {
      column->reset();
      column->set_notnull();
    }
    if (column->type() != MYSQL_TYPE_VARCHAR || column->is_null()) continue;
    String stored;
    column->val_str(&stored);
    if (!stored.length() || stored[0] != 'u' || !names_a_collation(*column)) continue;
    const std::string name(stored.ptr(), stored.length());
    const char *shown = shown_name(name.c_str());
    column->store(shown, strlen(shown), system_charset_info);
  }
  dbug_tmp_restore_column_map(&table->read_set, read_set);
}

void redirect_table(THD *thd, Table_ident *table) {
  const enum_sql_command command = thd->lex->sql_command;
  const char *database = table->db.str ? table->db.str : thd->db.str;
  // A view's text names the schema before each column, too.
  const bool is_view = thd->lex->stmt_lex != thd->lex;
  // A SELECT has no command yet.
  if (!shows_57 || is_view || !database || table->is_derived_table() ||
      (command != SQLCOM_END && command != SQLCOM_SELECT &&
       command != SQLCOM_SET_OPTION && command != SQLCOM_INSERT &&
       command != SQLCOM_INSERT_SELECT) ||
      strcasecmp(database, PERFORMANCE_SCHEMA_DB_NAME.str) != 0)
    return;
  for (const char *name : redirected) {
    if (strcasecmp(table->table.str, name) != 0) continue;
    table->table = {name, strlen(name)};
    table->db = {thd->strdup(INFORMATION_SCHEMA_NAME.str),
                 INFORMATION_SCHEMA_NAME.length};
  }
}

bool is_redirected(const TABLE_LIST &table) {
  for (const char *name : redirected)
    if (table.schema_table_name.str == name || table.table_name.str == name) return true;
  return false;
}

}  // namespace mysql5
}  // namespace outrider
