// SPDX-License-Identifier: GPL-2.0-only
#include "partitions.h"

#include "filesort.h"
#include "sql_partition.h"
#include "sql_select.h"
#include "sql_sort.h"
#include "../storage/heap/ha_heap.h"

#include "announce.h"
#include "coming_rows.h"
#include "condition.h"

namespace outrider {

namespace {

const HP_INFO &cursor_of(const JOIN_TAB &outer) {
  return static_cast<const ha_heap *>(outer.table->file)->cursor();
}

/** The number of the outer table's current row, and how many it has in all. */
ulong current_row(const JOIN_TAB &outer) {
  return outer.filesort ? outer.read_record.unpack_counter - 1
                        : cursor_of(outer).current_record;
}

ulong row_count(const JOIN_TAB &outer) {
  if (outer.filesort) return outer.read_record.sort_info->return_rows;
  return cursor_of(outer).s->records + cursor_of(outer).s->deleted;
}

/** Runs the join's own key computation on the outer table's coming rows, through a copy
of its cursor. Everything that this overwrites is put back at the end. */
class ComingKeys {
 public:
  ComingKeys(JOIN_TAB &outer, JOIN_TAB &inner)
      : m_outer(outer),
        m_inner(inner),
        m_cursor(outer.filesort ? HP_INFO() : cursor_of(outer)),
        m_row(outer.table->record[0], outer.table->record[0] + outer.table->s->reclength),
        m_key(inner.ref.key_buff, inner.ref.key_buff + inner.ref.key_length) {}
  ComingKeys(const ComingKeys &) = delete;
  ComingKeys &operator=(const ComingKeys &) = delete;

  ~ComingKeys() {
    std::copy(m_row.begin(), m_row.end(), m_outer.table->record[0]);
    unpack();
    std::copy(m_key.begin(), m_key.end(), m_inner.ref.key_buff);
  }

  /** Queues the key of the row with this number, which rises from call to call.
  @return false if the table ends before it */
  bool push(KeyQueue &queue, ulong row_number) {
    if (row_number >= row_count(m_outer)) return false;
    const int error =
        m_outer.filesort ? read_sorted(row_number) : read_from_heap(row_number);
    if (error == HA_ERR_END_OF_FILE) return false;

    TABLE_REF &ref = m_inner.ref;
    KEY_MULTI_RANGE range{};
    range.start_key = {ref.key_buff, ref.key_length, make_prev_keypart_map(ref.key_parts),
                       HA_READ_KEY_EXACT};
    range.range_flag = EQ_RANGE;
    if (!error) unpack();
    const bool has_key =
        !error && !cp_buffer_from_ref(m_inner.join->thd, m_inner.table, &ref);
    handler *reader =
        has_key ? Partitions(*m_inner.table->file).owner_of(ref.key, range.start_key)
                : nullptr;
    if (reader)
      queue.push_range(*reader, ref.key, range, row_number);
    else
      queue.push_nothing(row_number);
    return true;
  }

 private:
  int read_from_heap(ulong row_number) {
    int error = 0;
    while (m_cursor.current_record < row_number && error != HA_ERR_END_OF_FILE)
      error = heap_scan(&m_cursor, m_outer.table->record[0]);
    return error;
  }

  int read_sorted(ulong row_number) {
    READ_RECORD &reading = m_outer.read_record;
    const ha_rows next = reading.unpack_counter;
    reading.unpack_counter = row_number;
    const int error = reading.read_record();
    reading.unpack_counter = next;
    return error ? HA_ERR_END_OF_FILE : 0;
  }

  /** A materialized subquery's row is copied to the columns that the key refers to. */
  void unpack() const {
    const READ_RECORD &reading = m_outer.read_record;
    for (Copy_field *copy = reading.copy_field; copy != reading.copy_field_end; copy++)
      copy->do_copy(copy);
  }

  JOIN_TAB &m_outer;
  JOIN_TAB &m_inner;
  HP_INFO m_cursor;
  const std::vector<uchar> m_row;
  const std::vector<uchar> m_key;
};

bool sorts_blobs(const SORT_INFO &sorted) {
  return std::any_of(
      sorted.addon_fields->begin(), sorted.addon_fields->end(),
      [](const SORT_ADDON_FIELD &copied) { return copied.field->flags & BLOB_FLAG; });
}

/** Other conversions, such as of text to a date, can warn. */
bool converts_quietly(const Field &from, const Field &to) {
  const Item_result kind = from.cmp_type();
  return kind == to.cmp_type() &&
         (kind == INT_RESULT || from.type_handler() == to.type_handler() ||
          (from.type_handler()->is_general_purpose_string_type() &&
           to.type_handler()->is_general_purpose_string_type()));
}

}  // namespace

bool reads_sorted_copies(const JOIN_TAB &tab) {
  return tab.filesort_result && tab.filesort_result->using_addon_fields();
}

JOIN_TAB *outer_in_memory(JOIN_TAB &inner) {
  const JOIN_TAB *first = inner.bush_root_tab ? inner.bush_root_tab->bush_children->start
                                              : inner.join->join_tab;
  // A subquery's table may have been taken out of its join.
  if (!first || &inner <= first || !inner.join->join_tab) return nullptr;
  JOIN_TAB *outer = &inner - 1;
  if (outer->cache || !outer->table) return nullptr;
  if (outer->filesort) {
    // A BLOB's value is not in the row buffer, and so could not be put back.
    const bool is_in_memory =
        reads_sorted_copies(*outer) && !outer->read_record.io_cache &&
        outer->read_record.sort_info == outer->filesort_result && !outer->bush_children &&
        !sorts_blobs(*outer->filesort_result);
    return is_in_memory ? outer : nullptr;
  }
  const handler &file = *outer->table->file;
  return outer->type == JT_ALL && file.ht->db_type == DB_TYPE_HEAP &&
                 file.inited == handler::RND
             ? outer
             : nullptr;
}

void announce_coming_keys(JOIN_TAB &outer, JOIN_TAB &inner) {
  handler *file = Partitions(*inner.table->file).first();
  if (!file || inner.table->file->inited != handler::INDEX) return;
  const ulong current = current_row(outer);
  std::unique_ptr<ComingKeys> keys;
  announce(*file, kJoinKeys, current, [&](KeyQueue &queue, size_t number) {
    if (!keys) {
      // The scan may also be at its end, with NULLs for an outer join.
      if (current + 1 + number >= row_count(outer) || outer.table->null_row ||
          !keys_have_no_side_effects(&inner))
        return false;
      keys.reset(new ComingKeys(outer, inner));
    }
    return keys->push(queue, current + 1 + number);
  });
}

bool keys_have_no_side_effects(const JOIN_TAB *tab) {
  if (!tab || tab->ref.key < 0 || tab->ref.key >= int(tab->table->s->keys)) return false;
  const KEY_PART_INFO *parts = tab->table->key_info[tab->ref.key].key_part;
  for (uint part = 0; part < tab->ref.key_parts; part++) {
    Item *item = tab->ref.items[part];
    if (const Field *source = as_field(item)) {
      if (!converts_quietly(*source, *parts[part].field)) return false;
    } else if (!item->real_item()->basic_const_item()) {
      return false;
    }
  }
  // Such a constant is copied only once, and that must be for a real lookup.
  for (store_key **copy = tab->ref.key_copy; copy && *copy; copy++)
    if ((*copy)->store_key_is_const()) return false;
  return true;
}

}  // namespace outrider
