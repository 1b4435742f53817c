// SPDX-License-Identifier: GPL-2.0-only
// From a row to its entries in the secondary indexes.
#pragma once

#include "../btree_access/tried_page.h"
#include "../upstream_innodb.h"
#include "lookup.h"

namespace outrider {
namespace prefetch {

/** A bit for each secondary index, in the table's order. */
using IndexSet = uint64_t;
constexpr IndexSet kAllIndexes = ~IndexSet{0};

/** Visits those of the set whose leaves a change has to read, each with its bit. */
template <class Visit>
void for_each_secondary(const dict_table_t &table, IndexSet set, Visit visit) {
  dict_index_t *index = dict_table_get_next_index(dict_table_get_first_index(&table));
  for (IndexSet bit = 1; index && bit;
       index = dict_table_get_next_index(index), bit <<= 1)
    if ((set & bit) && index->is_committed() && is_prefetchable(*index) &&
        !upstream::buffers_changes(*index))
      visit(*index, bit);
}

/** @return the indexes with a column for which `changes` has another value than `row` */
inline IndexSet changed_indexes(const dict_table_t &table, const Row &row,
                                const Row &changes) {
  IndexSet changed = 0;
  for_each_secondary(table, kAllIndexes, [&](const dict_index_t &index, IndexSet bit) {
    for (size_t i = 0; i < index.n_fields && !(changed & bit); i++) {
      const dict_col_t &column = *index.fields[i].col;
      const Value value = column.is_virtual() ? Value() : changes.column(column.ind);
      if (value.is_known() && !value.is_same(row.column(column.ind))) changed |= bit;
    }
  });
  return changed;
}

/** Where a row lacks a column, this is the last leaf of the entries that begin like it.
That is the right one for a key that is yet to be given by AUTO_INCREMENT. */
inline Lookup entry_of(dict_index_t &index, const Row &row) {
  return Lookup::at(index,
                    Key::of_entry(index, row, dict_index_get_n_unique_in_tree(&index)));
}

}  // namespace prefetch
}  // namespace outrider
