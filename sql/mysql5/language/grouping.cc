// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_select.h"

#include "grouping.h"

#include <algorithm>
#include <set>

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

Field *column_of(Item *item) {
  const auto *column = dynamic_cast<Item_field *>(item->real_item());
  return column ? column->field : nullptr;
}

/** The columns that have one value in each group. */
class Determined {
 public:
  Determined(JOIN *join, ORDER *group) : m_join(join) {
    for (; group; group = group->next) add(*group->item);
    size_t known;
    do {
      known = m_columns.size();
      follow_condition(join->conds);
      List_iterator_fast<TABLE_LIST> tables(join->select_lex->leaf_tables);
      while (TABLE_LIST *table = tables++) follow_table(table);
    } while (m_columns.size() != known);
  }

  bool has(Item *expression) const {
    if (!expression->fixed()) expression = stood_for(expression);
    if (!expression) return true;
    if (expression->used_tables() & RAND_TABLE_BIT) return false;
    List<Item_field> columns;
    expression->walk(&Item::collect_item_field_processor, false, &columns);
    for (const Item_field &column : columns)
      if (column.field && !m_columns.count(column.field) && is_ours(column.field->table))
        return false;
    return true;
  }

 private:
  /** A subquery's name for a column of our view or derived table is never resolved
  itself, but replaced. @return that column's expression, or null if it is not found */
  Item *stood_for(Item *unresolved) const {
    const auto *name = dynamic_cast<Item_field *>(unresolved);
    if (!name) return nullptr;
    for (TABLE_LIST *table = m_join->select_lex->get_table_list(); table;
         table = table->next_local) {
      if (name->table_name.str &&
          table_alias_charset->strnncoll(name->table_name.str, name->table_name.length,
                                         table->alias.str, table->alias.length))
        continue;
      for (const Field_translator *column = table->field_translation;
           column && column != table->field_translation_end; column++)
        if (!system_charset_info->strnncoll(name->field_name.str, name->field_name.length,
                                            column->name.str, column->name.length))
          return column->item->fixed() ? column->item : nullptr;
    }
    return nullptr;
  }

  /** A column of an outer query is a constant here. */
  bool is_ours(const TABLE *table) const {
    for (const TABLE_LIST &leaf : m_join->select_lex->leaf_tables)
      if (leaf.table == table) return true;
    return false;
  }

  void add(Item *item) {
    if (Field *column = column_of(item)) m_columns.insert(column);
  }

  void follow_condition(Item *condition) {
    Item_func *function = condition ? condition->real_item()->get_item_func() : nullptr;
    if (!function || !function->fixed()) return;
    if (auto *conjunction = dynamic_cast<Item_cond_and *>(function)) {
      for (Item &part : *conjunction->argument_list()) follow_condition(&part);
    } else if (function->functype() == Item_func::EQ_FUNC) {
      Item **sides = function->arguments();
      m_compared.insert({column_of(sides[0]), column_of(sides[1])});
      if (has(sides[0])) add(sides[1]);
      if (has(sides[1])) add(sides[0]);
    }
  }

  bool has_unique_key(const TABLE &table) const {
    return std::any_of(
        table.key_info, table.key_info + table.s->keys, [&](const KEY &key) {
          return key.flags & HA_NOSAME &&
                 std::all_of(
                     key.key_part, key.key_part + key.user_defined_key_parts,
                     [&](const KEY_PART_INFO &part) {
                       Field *column = table.field[part.fieldnr - 1];
                       return m_columns.count(column) &&
                              (!column->real_maybe_null() || m_compared.count(column));
                     });
        });
  }

  /** A derived table's keys are not known, so any of its columns stands for one. */
  bool has_derived_key(TABLE_LIST *leaf) const {
    if (!leaf->is_view_or_derived()) return false;
    for (Field **column = leaf->table->field; *column; column++)
      if (m_columns.count(*column)) return true;
    return false;
  }

  void follow_table(TABLE_LIST *leaf) {
    for (TABLE_LIST *nest = leaf; nest; nest = nest->embedding)
      follow_condition(nest->on_expr);
    TABLE *table = leaf->table;
    if (!table || !table->field) return;
    const bool is_one_row =
        leaf->is_view_or_derived() ? has_derived_key(leaf) : has_unique_key(*table);
    for (Field **column = table->field; *column; column++)
      if (is_one_row || ((*column)->vcol_info && has((*column)->vcol_info->expr)))
        m_columns.insert(*column);
  }

  JOIN *m_join;
  std::set<const Field *> m_columns;
  /** Those in an equality, which cannot be NULL. */
  std::set<const Field *> m_compared;
};

/** A view is checked when it is read, so a dump of one loads under any sql_mode. */
bool is_checked_later(const JOIN *join) {
  return join->thd->lex->is_view_context_analysis();
}

/** Stock has compared the two before one of them had its character sets converted. */
bool is_in_grouped_item(JOIN *join, ORDER *group, const Item *column) {
  const Item *selected = join->fields_list.elem(uint(column->marker));
  for (; selected && group; group = group->next)
    if ((*group->item)->eq(selected, false)) return true;
  return false;
}

}  // namespace

bool is_determined(JOIN *join, ORDER *group, Item *column) {
  return is_57() && (is_checked_later(join) || is_in_grouped_item(join, group, column) ||
                     Determined(join, group).has(column));
}

bool are_all_determined(JOIN *join) {
  if (!is_57()) return false;
  if (is_checked_later(join)) return true;
  const Determined determined(join, nullptr);
  for (Item_field &column : join->non_agg_fields)
    if (!determined.has(&column)) return false;
  return true;
}

}  // namespace mysql5
}  // namespace outrider
