// SPDX-License-Identifier: GPL-2.0-only
/* FORCE INDEX makes a table scan infinitely dear, but other rivals of the range scan
remain, and each is judged by the estimate. Every condition here excludes one. */
#define MYSQL_SERVER
#include "mariadb.h"
// InnoDB is compiled with a warning that the optimizer's headers are not written for.
#pragma GCC diagnostic ignored "-Wconversion"
#include "sql_class.h"
#include "sql_select.h"

#include "needless_dives.h"
#include "upstream_server.h"

namespace outrider {

namespace {

/** In a join or a subquery, the estimate also decides the order and the strategy. */
bool is_lone_table_select(const THD &thd, const TABLE &table) {
  LEX &lex = *thd.lex;
  const SELECT_LEX &select = *lex.first_select_lex();
  // A subquery that became a semi-join shows only in the join's tables.
  return lex.sql_command == SQLCOM_SELECT && lex.is_single_level_stmt() && select.join &&
         select.join->table_count == 1 &&
         select.table_list.first == table.pos_in_table_list;
}

bool estimate_is_shown_or_limited(const THD &thd) {
  return thd.lex->describe || thd.lex->analyze_stmt ||
         const_cast<THD &>(thd).trace_started() ||
         (thd.variables.log_slow_verbosity & LOG_SLOW_VERBOSITY_EXPLAIN) ||
         thd.variables.max_join_size != HA_POS_ERROR;
}

/** Sorting or grouping may use an index instead, and so may a loose scan for these. */
bool has_ordering_rival(SELECT_LEX &select) {
  if (select.order_list.elements || select.group_list.elements ||
      (select.options & SELECT_DISTINCT) || select.have_window_funcs())
    return true;
  if (!select.with_sum_func) return false;
  List_iterator_fast<Item> items(select.join->all_fields);
  while (Item *item = items++) {
    if (item->type() != Item::SUM_FUNC_ITEM) continue;
    const auto *aggregate = static_cast<Item_sum *>(item);
    const Item_sum::Sumfunctype kind = aggregate->sum_func();
    if (kind == Item_sum::MIN_FUNC || kind == Item_sum::MAX_FUNC ||
        aggregate->has_with_distinct())
      return true;
  }
  return false;
}

/** An equality on the first key part allows ref access. */
bool has_ref_rival(const TABLE &table) {
  const JOIN_TAB *tab = table.reginfo.join_tab;
  return !tab || tab->keyuse != nullptr;
}

}  // namespace

bool dives_are_needless(const TABLE &table, unsigned keyno) {
  if (!table.force_index) return false;
  THD &thd = *table.in_use;
  key_map other_keys = table.keys_in_use_for_query;
  other_keys.clear_bit(keyno);
  return other_keys.is_clear_all() && upstream::is_ordered(table.key_info[keyno]) &&
         // A full scan of a covering index competes even when it is the forced one.
         table.covering_keys.is_clear_all() &&
         // Disk-Sweep MRR sizes its buffer, and so orders the rows, by the estimate.
         !optimizer_flag(&thd, OPTIMIZER_SWITCH_MRR) &&
         is_lone_table_select(thd, table) && !estimate_is_shown_or_limited(thd) &&
         !has_ordering_rival(*thd.lex->first_select_lex()) && !has_ref_rival(table);
}

}  // namespace outrider
