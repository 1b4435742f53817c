// SPDX-License-Identifier: GPL-2.0-only
#include "undo_lookahead.h"

#include <map>

#include "trx0rseg.h"
#include "trx0trx.h"
#include "trx0undo.h"

#include "change_stream.h"
#include "undo_record.h"

namespace outrider {
namespace prefetch {

namespace {

__thread RollbackLookahead *current;

/** The rollback opens a table anew for each record, so the stream needs references. */
class HeldTables {
 public:
  HeldTables() = default;
  HeldTables(const HeldTables &) = delete;
  HeldTables &operator=(const HeldTables &) = delete;
  ~HeldTables() {
    for (const auto &entry : m_tables)
      if (entry.second) entry.second->release();
  }

  dict_table_t *find(table_id_t id) {
    const auto place = m_tables.emplace(id, nullptr);
    dict_table_t *&table = place.first->second;
    if (place.second)
      table = dict_table_open_on_id(id, false, DICT_TABLE_OP_OPEN_ONLY_IF_CACHED);
    const dict_index_t *clustered = table ? dict_table_get_first_index(table) : nullptr;
    return clustered && is_prefetchable(*clustered) ? table : nullptr;
  }

 private:
  std::map<table_id_t, dict_table_t *> m_tables;
};

}  // namespace

/** Walks the undo log backward, ahead of the rollback. Only this thread changes that
log, and it frees no page with a record that is yet to be undone. */
struct RollbackLookahead::State {
  explicit State(const trx_t &trx)
      : owner(trx.mysql_thd, trx.mysql_thd ? Owner::kForeground : Owner::kBackground),
        log(*trx.rsegs.m_redo.undo),
        limit(trx.roll_limit) {}

  void push(const UndoRecord &record) {
    dict_table_t *table = record.is_insert() || record.has_older_version()
                              ? tables.find(record.table_id)
                              : nullptr;
    if (!table) return changes.push_nothing(record.number);
    Values key, old_values;
    record.read_row(*dict_table_get_first_index(table), key, old_values);
    if (record.is_insert() || record.is_delete())
      changes.remove(*table, key, record.number);
    else
      changes.update(*table, key, old_values, record.number);
  }

  /** Pushes the records before `end` in its page, or moves on to the page before. */
  void push_some(size_t wanted) {
    fil_space_t &space = *log.rseg->space;
    // The latch is not held while a table is opened. Nobody else changes the page.
    buf_block_t *block = upstream::fix_if_present(page_id_t{space.id, page_no});
    if (!block) {
      owner.request_needed(space, page_no);
      return;
    }
    const page_t *page = block->page.frame;
    const bool is_first_page = page_no == log.hdr_page_no;
    const size_t start =
        is_first_page ? mach_read_from_2(page + log.hdr_offset + TRX_UNDO_LOG_START)
                      : TRX_UNDO_PAGE_HDR + TRX_UNDO_PAGE_HDR_SIZE;
    const uint32_t earlier_page =
        is_first_page
            ? FIL_NULL
            : flst_get_prev_addr(page + TRX_UNDO_PAGE_HDR + TRX_UNDO_PAGE_NODE).page;
    if (earlier_page < space.free_limit) owner.request_needed(space, earlier_page);
    if (!end) end = mach_read_from_2(page + TRX_UNDO_PAGE_HDR + TRX_UNDO_PAGE_FREE);

    for (; wanted && end > start && page_no != FIL_NULL && !changes.full(); wanted--) {
      // A record ends with the offset of its own start.
      const size_t offset = end < srv_page_size ? mach_read_from_2(page + end - 2) : end;
      const bool is_sound = offset < end && UndoRecord::may_start_at(page, offset);
      end = offset;
      if (is_sound && UndoRecord(page + offset).number >= limit)
        push(UndoRecord(page + offset));
      else
        page_no = FIL_NULL;
    }
    if (end <= start && page_no != FIL_NULL) {
      page_no = earlier_page < space.free_limit ? earlier_page : FIL_NULL;
      end = 0;
    }
    block->page.unfix();
  }

  Owner owner;
  const trx_undo_t &log;
  const undo_no_t limit;
  HeldTables tables;
  ChangeStream changes{owner};
  /** Where the next record to push ends; 0 is the end of the page. */
  uint32_t page_no = FIL_NULL;
  size_t end = 0;
};

RollbackLookahead::RollbackLookahead(trx_t &trx) : m_trx(trx), m_enclosing(current) {
  current = this;
}

RollbackLookahead::~RollbackLookahead() { current = m_enclosing; }

void RollbackLookahead::before_record(const trx_t &trx, const byte *undo_record) {
  RollbackLookahead *self = current;
  if (!self || misses == self->m_misses_at_start || &trx != &self->m_trx ||
      trx.dict_operation || trx.dict_operation_lock_mode || !trx.rsegs.m_redo.undo)
    return;
  const page_t *page = page_align(undo_record);
  // A temporary table's records are in a log of their own.
  if (page_get_space_id(page) != trx.rsegs.m_redo.rseg->space->id) return;
  if (!self->m_state) self->m_state.reset(new State(trx));
  State &state = *self->m_state;
  state.changes.reach(UndoRecord(undo_record).number);
  if (!state.changes.size()) {
    state.page_no = page_get_page_no(page);
    state.end = page_offset(undo_record);
  }
  if (const size_t wanted = state.page_no == FIL_NULL ? 0 : state.changes.wanted())
    state.push_some(wanted);
  state.changes.advance();
}

}  // namespace prefetch
}  // namespace outrider
