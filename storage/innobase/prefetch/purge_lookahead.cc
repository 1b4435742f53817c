// SPDX-License-Identifier: GPL-2.0-only
#include "undo_lookahead.h"

#include "row0purge.h"
#include "trx0rseg.h"
#include "trx0undo.h"

#include "change_stream.h"
#include "undo_record.h"

namespace outrider {
namespace prefetch {

namespace {

/** A std::queue can be walked only through its protected container. */
struct RecordQueue : std::queue<trx_purge_rec_t> {
  static const container_type &of(const std::queue<trx_purge_rec_t> &queue) {
    return queue.*&RecordQueue::c;
  }
};

void push(ChangeStream &changes, const purge_node_t &node, const byte *bytes,
          uint64_t tag) {
  const UndoRecord record(bytes);
  const auto open = node.tables.find(record.table_id);
  dict_table_t *table = open == node.tables.end() ? nullptr : open->second.table;
  if (!table || !record.has_older_version() || !record.changes_order() ||
      !is_prefetchable(*dict_table_get_first_index(table)))
    return changes.push_nothing(tag);
  Values key, old_values;
  record.read_row(*dict_table_get_first_index(table), key, old_values);
  if (record.is_delete())
    changes.remove(*table, key, tag);
  else
    changes.purge(*table, key, old_values, tag);
}

}  // namespace

struct PurgeLookahead::State {
  Owner owner{nullptr, Owner::kBackground};
  ChangeStream changes{owner};
};

PurgeLookahead::PurgeLookahead(purge_node_t &node) : m_node(node) {}
PurgeLookahead::~PurgeLookahead() = default;

void PurgeLookahead::look_ahead() {
  if (!m_state) m_state.reset(new State());
  ChangeStream &changes = m_state->changes;
  changes.reach(m_taken);
  // The first of these is the one that begins now.
  const auto &records = RecordQueue::of(m_node.undo_recs);
  size_t wanted = changes.wanted();
  for (size_t next = changes.size() + 1;
       wanted && next < records.size() && !changes.full(); next++, wanted--)
    push(changes, m_node, records[next].undo_rec, m_taken + next);
  changes.advance();
}

void before_older_log(const trx_rseg_t &segment, const byte *log_header) {
  ut_ad(segment.latch.have_wr());
  const uint32_t page_no = flst_get_prev_addr(log_header + TRX_UNDO_HISTORY_NODE).page;
  if (page_no >= segment.space->free_limit || srv_force_recovery) return;
  Owner owner(nullptr, Owner::kBackground);
  if (owner.most_pages() && !in_pool(page_id_t{segment.space->id, page_no}) &&
      owner.room(0, 0))
    owner.request_needed(*segment.space, page_no);
}

}  // namespace prefetch
}  // namespace outrider
