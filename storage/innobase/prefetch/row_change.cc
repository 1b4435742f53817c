// SPDX-License-Identifier: GPL-2.0-only
#include "row_change.h"

#include "trx0trx.h"

#include "../btree_access/node_cursor.h"
#include "index_entries.h"
#include "owner.h"
#include "read_batch.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

/** These pages are not guesses, so they add no reads. Only the disk's queue limits them.
 */
class RowChange::Requests {
 public:
  explicit Requests(RowChange &change)
      : m_change(change),
        m_owner(*change.m_prebuilt),
        m_is_allowed(m_owner.most_pages() && traffic::has_room_for_needed()) {
    m_owner.keeps_pages = true;
  }

  /** @return false if the leaf is to be looked for again */
  bool add(dict_index_t &index, const Row &row) {
    const Lookup entry =
        m_is_allowed && is_prefetchable(index) ? entry_of(index, row) : Lookup();
    if (!entry.first) return true;
    NodeCursor cursor(index, m_owner);
    const NodeCursor::Result result = cursor.seek(*entry.first.tuple(), PAGE_CUR_LE);
    if (result == NodeCursor::kNone) return true;
    const PageState state = result == NodeCursor::kFound
                                ? state_of(page_of(index, cursor.leaf_page_no()))
                                : PageState::kArriving;
    if (state == PageState::kAbsent && !index.is_primary())
      request_change_bitmap(*index.table->space, cursor.leaf_page_no());
    // The thread reads the first absent leaf itself, with no hand-over.
    if (state == PageState::kAbsent && m_thread_will_wait)
      m_change.m_has_requested |=
          m_owner.request_needed(*index.table->space, cursor.leaf_page_no());
    m_thread_will_wait |= state == PageState::kAbsent || state == PageState::kArriving;
    return result == NodeCursor::kFound;
  }

  /** Adds the entries of the indexes from `next` on, for either row that is given. */
  void add(const dict_index_t &next, const Row *old_row, const Row *new_row) {
    bool is_coming = next.is_primary();
    IndexSet unseen = 0;
    for_each_secondary(*next.table, kAllIndexes, [&](dict_index_t &index, IndexSet bit) {
      is_coming |= &index == &next;
      if (!is_coming || !(m_change.m_unseen & bit)) return;
      for (const Row *row : {old_row, new_row})
        if (row && !add(index, *row)) unseen |= bit;
    });
    m_change.m_unseen = unseen;
  }

 private:
  RowChange &m_change;
  Owner m_owner;
  const bool m_is_allowed;
  bool m_thread_will_wait = false;
  const ReadBatch m_batch;
};

void RowChange::look_at(const ins_node_t &node) {
  const bool is_first = node.index->is_primary();
  // Nothing follows if the primary key is taken, which those statements expect.
  if (!dict_table_get_next_index(node.index) ||
      (is_first &&
       (m_prebuilt->trx->duplicates || m_prebuilt->prefetch.writes.ended_early)))
    return;
  const TupleRow row(*node.row);
  Requests requests(*this);
  if (is_first) requests.add(*node.index, row);
  requests.add(*node.index, nullptr, &row);
}

void RowChange::look_at(const upd_node_t &node) {
  if (!node.row) return;
  const TupleRow old_row(*node.row);
  const TupleRow new_row(node.upd_row ? *node.upd_row : *node.row);
  if (!m_has_noted_indexes) {
    if (node.upd_row) m_unseen = changed_indexes(*node.table, old_row, new_row);
    // A cascade has the handle of the statement's own table.
    if (node.table == m_prebuilt->table) m_prebuilt->prefetch.on_row_changed(m_unseen);
    m_has_noted_indexes = true;
  }
  Requests(*this).add(*node.index, &old_row, node.upd_row ? &new_row : nullptr);
}

void RowChange::remember() {
  const uint8_t kColdRows = 8;
  WriteHistory &history = m_prebuilt->prefetch.writes;
  history.cold_rows =
      m_has_requested || misses != m_misses_at_start ? kColdRows : history.cold_rows - 1;
  if (const ins_node_t *insert = m_prebuilt->ins_node)
    history.ended_early = insert->index && insert->index->is_primary();
}

}  // namespace prefetch
}  // namespace outrider
