// SPDX-License-Identifier: GPL-2.0-only
#include "change_stream.h"

#include "read_batch.h"

namespace outrider {
namespace prefetch {

namespace {

/** A lookup carries the kind of its change under a number that no column has. */
constexpr size_t kKindColumn = ~size_t{0};
/** About so many entries for each row. */
constexpr size_t kEntriesPerRow = 4;

/** @return a lookup in the first unique index for which the row has a whole key */
Lookup find_by_unique_key(dict_table_t &table, const Row &row) {
  for (dict_index_t *index = dict_table_get_first_index(&table); index;
       index = dict_table_get_next_index(index)) {
    if (!(index->is_primary() || index->is_unique()) || !index->is_committed() ||
        !is_prefetchable(*index))
      continue;
    Key key = Key::of_entry(*index, row, index->n_uniq);
    if (key.n_fields() == index->n_uniq && !dtuple_contains_null(key.tuple()))
      return index->is_primary() ? Lookup::at(*index, std::move(key))
                                 : Lookup::equal_to(*index, std::move(key));
  }
  return {};
}

}  // namespace

ChangeStream::ChangeStream(Owner &owner)
    : m_changes(owner, KeyStream::kThorough, &m_from_changes),
      m_rows(owner, KeyStream::kThorough, &m_from_rows),
      m_entries(owner, KeyStream::kThorough) {
  owner.keeps_pages = true;
}

size_t ChangeStream::room_for_entries() {
  return m_entries.misses_pages() ? m_entries.wanted() / kEntriesPerRow : ~size_t{0};
}

size_t ChangeStream::wanted() { return std::min(m_changes.wanted(), room_for_entries()); }

void ChangeStream::push_nothing(uint64_t tag) {
  Lookup nothing;
  nothing.place.tag = tag;
  m_changes.push(std::move(nothing));
  m_changes.charge(1);
}

void ChangeStream::insert(dict_table_t &table, const Row &row, uint64_t tag) {
  const uint64_t number = m_changes.next_number();
  push_nothing(tag);
  push_entry(*dict_table_get_first_index(&table), row, number);
  push_entries(table, kAllIndexes, row, number);
}

bool ChangeStream::push(dict_table_t &table, Kind kind, const Row &key, const Row *values,
                        uint64_t tag) {
  Lookup lookup = find_by_unique_key(table, key);
  if (!lookup.index) return false;
  lookup.place.tag = tag;
  lookup.carried.add(kKindColumn, Value(&kind, sizeof kind));
  for (size_t i = 0; values && i + DATA_N_SYS_COLS < table.n_cols; i++)
    if (table.cols[i].ord_part) lookup.carried.add(i, values->column(i));
  m_changes.push(std::move(lookup));
  return true;
}

void ChangeStream::remove(dict_table_t &table, const Row &key, uint64_t tag) {
  if (!push(table, kRemove, key, nullptr, tag)) push_nothing(tag);
}

void ChangeStream::update(dict_table_t &table, const Row &key, const Row &changes,
                          uint64_t tag) {
  if (!push(table, kUpdate, key, &changes, tag)) push_nothing(tag);
}

void ChangeStream::purge(dict_table_t &table, const Row &key, const Row &old_values,
                         uint64_t tag) {
  if (!push(table, kPurge, key, &old_values, tag)) push_nothing(tag);
}

void ChangeStream::upsert(dict_table_t &table, const Row &row, uint64_t tag) {
  if (!push(table, kUpsert, row, &row, tag)) insert(table, row, tag);
}

void ChangeStream::push_entry(dict_index_t &index, const Row &row, uint64_t origin) {
  if (!m_entries.misses_pages() || !is_prefetchable(index)) return;
  Lookup entry = entry_of(index, row);
  entry.place.origin = origin;
  if (entry.first) m_entries.push(std::move(entry));
}

void ChangeStream::push_entries(dict_table_t &table, IndexSet indexes, const Row &row,
                                uint64_t origin) {
  for_each_secondary(table, indexes, [&](dict_index_t &index, IndexSet) {
    push_entry(index, row, origin);
  });
}

void ChangeStream::reach(uint64_t tag) {
  if (!m_changes.reach(tag)) m_changes.clear();
}

void ChangeStream::advance() {
  const ReadBatch batch;
  m_changes.follow();
  m_rows.follow();
  m_entries.request();
  m_rows.request();
  m_changes.request();
}

bool ChangeStream::ToEntries::is_interested() {
  return m_stream.m_entries.misses_pages() ||
         (m_is_first && m_stream.m_rows.size() && m_stream.m_rows.misses_pages());
}

size_t ChangeStream::ToEntries::room() {
  const size_t room = m_stream.room_for_entries();
  return m_is_first && m_stream.m_rows.size() ? std::min(room, m_stream.m_rows.wanted())
                                              : std::min<size_t>(room, Pacer::kBatch);
}

bool ChangeStream::ToEntries::on_record(const Lookup &lookup, uint64_t number,
                                        const Record &record) {
  dict_table_t &table = *record.index.table;
  const uint64_t origin = m_is_first ? number : lookup.place.origin;
  if (!record.index.is_primary()) {
    if (record.is_deleted()) return false;
    Lookup row = Lookup::at(*dict_table_get_first_index(&table),
                            Key::row_of(record.rec, record.index));
    row.carried = lookup.carried;
    row.place.origin = origin;
    m_stream.m_rows.push(std::move(row));
    return true;
  }
  const byte kind = *lookup.carried.column(kKindColumn).data;
  IndexSet indexes = kAllIndexes;
  if (kind == kUpsert && !record.is_deleted()) indexes = m_stream.m_upserted;
  if (kind == kUpdate || kind == kPurge)
    indexes = changed_indexes(table, record, lookup.carried);
  if (kind != kPurge) m_stream.push_entries(table, indexes, record, origin);
  if (kind != kRemove)
    m_stream.push_entries(table, indexes, ChangedRow(record, lookup.carried), origin);
  m_stream.m_entries.charge(1);
  return true;
}

void ChangeStream::ToEntries::on_no_record(const Lookup &lookup, uint64_t number) {
  if (!m_is_first || *lookup.carried.column(kKindColumn).data != kUpsert) return;
  dict_table_t &table = *lookup.index->table;
  if (!lookup.index->is_primary())
    m_stream.push_entry(*dict_table_get_first_index(&table), lookup.carried, number);
  m_stream.push_entries(table, kAllIndexes, lookup.carried, number);
}

void ChangeStream::ToEntries::retire_before(uint64_t number) {
  if (!m_is_first) return;
  m_stream.m_rows.retire_before(number);
  m_stream.m_entries.retire_before(number);
}

}  // namespace prefetch
}  // namespace outrider
