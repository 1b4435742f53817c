// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "derived_order.h"

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

bool has_own_order(const SELECT_LEX &reader) {
  return reader.order_list.elements || reader.group_list.elements ||
         reader.with_sum_func || reader.having || reader.options & SELECT_DISTINCT;
}

/** A query for the first rows of a large table must not materialize all of it. */
void pass_limit_down(THD *thd, SELECT_LEX &reader, SELECT_LEX *source) {
  // A subquery may hold an aggregate of the reader's, which is not yet known as one.
  for (SELECT_LEX_UNIT *unit = reader.first_inner_unit(); unit; unit = unit->next_unit())
    if (unit->item) return;
  Item *count = reader.limit_params.select_limit,
       *offset = reader.limit_params.offset_limit;
  if (!count || !reader.limit_params.explicit_limit || reader.where ||
      reader.table_list.elements > 1 || reader.window_specs.elements ||
      reader.options & OPTION_FOUND_ROWS || source->limit_params.select_limit ||
      thd->lex->sql_command != SQLCOM_SELECT)
    return;
  if (offset) {
    // Only parameters and variables are not yet known, and each counts as negative here.
    const auto known = [](Item *item) {
      return dynamic_cast<Item_int *>(item) ? item->val_int() : -1;
    };
    if (known(count) < 0 || known(offset) < 0) return;
    Query_arena backup, *arena = thd->activate_stmt_arena_if_needed(&backup);
    count = new (thd->mem_root) Item_uint(thd, ulonglong(known(count)) + known(offset));
    if (arena) thd->restore_active_arena(arena, &backup);
  }
  source->limit_params.select_limit = count;
  source->limit_params.explicit_limit = count;
}

}  // namespace

bool keeps_derived_order(THD *thd, TABLE_LIST *derived) {
  SELECT_LEX *source = derived->get_single_select(), *reader = derived->select_lex;
  if (!is_57() || derived->is_view() || !source->order_list.elements || !reader ||
      has_own_order(*reader))
    return false;
  // The order of a subquery's rows matters only to its LIMIT.
  if (reader->master_unit()->item && !reader->limit_params.explicit_limit) return false;
  // A join has an order only for a query that numbers its rows in a variable.
  if (reader->table_list.elements > 1 && !thd->lex->set_var_list.elements) return false;
  pass_limit_down(thd, *reader, source);
  return true;
}

}  // namespace mysql5
}  // namespace outrider
