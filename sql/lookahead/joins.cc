// SPDX-License-Identifier: GPL-2.0-only
/* The coming keys of a nested-loop join. If the outer table is InnoDB's, the engine finds
them in the outer cursor's leaf. If it is in memory, as a materialized subquery and a
long IN list are, they are computed here from its coming rows. */
#include "partitions.h"

#include "sql_partition.h"
#include "sql_select.h"
#include "../storage/heap/ha_heap.h"

#include "announce.h"
#include "hints.h"
#include "joins.h"

namespace outrider {

namespace {

/** @return the column that the item is, or nullptr */
const Field *as_field(Item *item) {
  item = item->real_item();
  return item->type() == Item::FIELD_ITEM ? static_cast<Item_field *>(item)->field
                                          : nullptr;
}

void link_to_outer_cursor(JOIN_TAB &inner) {
  handler *file = Partitions(*inner.table->file).only();
  if (!file || file->inited != handler::INDEX ||
      file->active_index != static_cast<uint>(inner.ref.key) ||
      !prefetch_engine->wants_join(*file))
    return;

  const Field *fields[MAX_REF_PARTS];
  TABLE *outer = nullptr;
  uint n_fields = 0;
  for (; n_fields < inner.ref.key_parts; n_fields++) {
    const Field *field = fields[n_fields] = as_field(inner.ref.items[n_fields]);
    if (!field || field->table == inner.table || (outer && field->table != outer)) break;
    outer = field->table;
  }
  const bool linkable = n_fields == inner.ref.key_parts && outer && outer->file;
  prefetch_engine->link_join(*file, linkable ? Partitions(*outer->file).only() : nullptr,
                             fields, n_fields);
}

/** @return the table before this one, if it is in memory and being scanned row by row */
JOIN_TAB *outer_in_memory(JOIN_TAB &inner) {
  const JOIN_TAB *first = inner.bush_root_tab ? inner.bush_root_tab->bush_children->start
                                              : inner.join->join_tab;
  if (&inner == first) return nullptr;
  JOIN_TAB *outer = &inner - 1;
  if (outer->type != JT_ALL || outer->cache || outer->filesort || !outer->table)
    return nullptr;
  const handler &file = *outer->table->file;
  return file.ht->db_type == DB_TYPE_HEAP && file.inited == handler::RND ? outer
                                                                         : nullptr;
}

const HP_INFO &cursor_of(const JOIN_TAB &outer) {
  return static_cast<const ha_heap *>(outer.table->file)->cursor();
}

/** Runs the join's own key computation on the outer table's coming rows, through a copy
of its cursor. Everything that this overwrites is put back at the end. */
class ComingKeys {
 public:
  ComingKeys(JOIN_TAB &outer, JOIN_TAB &inner)
      : m_outer(outer),
        m_inner(inner),
        m_cursor(cursor_of(outer)),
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
    int error = 0;
    while (m_cursor.current_record < row_number && error != HA_ERR_END_OF_FILE)
      error = heap_scan(&m_cursor, m_outer.table->record[0]);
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

/** Other conversions, such as of text to a date, can warn. */
bool converts_quietly(const Field &from, const Field &to) {
  const Item_result kind = from.cmp_type();
  return kind == to.cmp_type() &&
         (kind == INT_RESULT || from.type_handler() == to.type_handler() ||
          (from.type_handler()->is_general_purpose_string_type() &&
           to.type_handler()->is_general_purpose_string_type()));
}

void announce_coming_keys(JOIN_TAB &outer, JOIN_TAB &inner) {
  handler *file = Partitions(*inner.table->file).first();
  if (!file || inner.table->file->inited != handler::INDEX) return;
  const ulong current = cursor_of(outer).current_record;
  std::unique_ptr<ComingKeys> keys;
  announce(*file, kJoinKeys, current, [&](KeyQueue &queue, size_t number) {
    if (!keys) {
      // The scan may also be at its end, with NULLs for an outer join.
      const HP_SHARE &rows = *cursor_of(outer).s;
      if (current + 1 + number >= rows.records + rows.deleted || outer.table->null_row ||
          !keys_have_no_side_effects(&inner))
        return false;
      keys.reset(new ComingKeys(outer, inner));
    }
    return keys->push(queue, current + 1 + number);
  });
}

}  // namespace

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

void look_ahead_in_join(JOIN_TAB &inner) {
  if (inner.type != JT_EQ_REF && inner.type != JT_REF) return;
  if (JOIN_TAB *outer = outer_in_memory(inner))
    announce_coming_keys(*outer, inner);
  else
    link_to_outer_cursor(inner);
}

}  // namespace outrider
