// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "index_entries.h"
#include "key_stream.h"

namespace outrider {
namespace prefetch {

/** Requests the pages of a queue of coming changes to rows: the row's own leaf, and then
the leaves of its entries in the secondary indexes. Its sources are a list of rows to
insert, an undo log and a relay log. */
class ChangeStream {
 public:
  explicit ChangeStream(Owner &owner);

  size_t size() const { return m_changes.size(); }
  bool full() const { return m_changes.full() || m_entries.full(); }
  /** @return how many changes to push now */
  size_t wanted();

  /** Each queues one change. `key` has the columns of some unique index. */
  void insert(dict_table_t &table, const Row &row, uint64_t tag);
  void remove(dict_table_t &table, const Row &key, uint64_t tag);
  void update(dict_table_t &table, const Row &key, const Row &changes, uint64_t tag);
  /** The entries that the row had before an update are removed. */
  void purge(dict_table_t &table, const Row &key, const Row &old_values, uint64_t tag);
  /** An insert that changes the row with the same key, if there is one. */
  void upsert(dict_table_t &table, const Row &row, uint64_t tag);
  void push_nothing(uint64_t tag);

  /** The indexes that upserts are found to change in rows that exist. */
  void expect_upserts_to_change(IndexSet indexes) { m_upserted = indexes; }

  /** This change begins. Removes those before it, or all if it is unknown. */
  void reach(uint64_t tag);
  /** For a source whose tags rise, and whose reader cannot say where it is exactly. */
  void retire_before(uint64_t tag) { m_changes.retire_before_tag(tag); }
  /** Runs the stages. */
  void advance();

 private:
  enum Kind : byte { kRemove, kUpdate, kPurge, kUpsert };

  class ToEntries final : public Follower {
   public:
    ToEntries(ChangeStream &stream, bool is_first)
        : m_stream(stream), m_is_first(is_first) {}
    bool is_interested() override;
    size_t room() override;
    bool on_record(const Lookup &lookup, uint64_t number, const Record &record) override;
    void on_no_record(const Lookup &lookup, uint64_t number) override;
    void retire_before(uint64_t number) override;

   private:
    ChangeStream &m_stream;
    /** Whether it follows m_changes, and not m_rows. */
    const bool m_is_first;
  };

  bool push(dict_table_t &table, Kind kind, const Row &key, const Row *values,
            uint64_t tag);
  void push_entry(dict_index_t &index, const Row &row, uint64_t origin);
  void push_entries(dict_table_t &table, IndexSet indexes, const Row &row,
                    uint64_t origin);
  size_t room_for_entries();

  ToEntries m_from_changes{*this, true};
  ToEntries m_from_rows{*this, false};
  /** One lookup for each change, in the unique index that names its row. */
  KeyStream m_changes;
  /** The rows, where that index is a secondary one. */
  KeyStream m_rows;
  KeyStream m_entries;
  IndexSet m_upserted = 0;
};

}  // namespace prefetch
}  // namespace outrider
