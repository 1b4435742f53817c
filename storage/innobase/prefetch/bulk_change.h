// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "index_entries.h"
#include "row_consumer.h"

namespace outrider {
namespace prefetch {

/** Requests the old index entries of the rows that an UPDATE or a DELETE is coming to.
It takes the statement to change the same indexes for those as for the rows so far. */
class BulkChange final : public RowConsumer {
 public:
  BulkChange(Owner &owner, const IndexSet &changed)
      : RowConsumer(kChange), m_changed(changed), m_entries(owner, KeyStream::kPlain) {}

  KeyStream &stream() override { return m_entries; }
  void advance() override { m_entries.request(); }

  bool on_row(const Record &row, const Values &, const Place &place) override {
    for_each_secondary(*row.index.table, m_changed, [&](dict_index_t &index, IndexSet) {
      Lookup entry = entry_of(index, row);
      entry.place = place;
      if (entry.first) m_entries.push(std::move(entry));
    });
    return true;
  }

 private:
  const IndexSet &m_changed;
  KeyStream m_entries;
};

}  // namespace prefetch
}  // namespace outrider
