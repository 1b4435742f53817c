// SPDX-License-Identifier: GPL-2.0-only
#include "change_stream.h"

#include <list>

#include "misses.h"
#include "replica_changes.h"
#include "shared.h"
#include "stored_form.h"

namespace outrider {

class replica::Changes::Table {
 public:
  explicit Table(dict_table_t &table) : table(table) {
    // An image also has places for the virtual columns.
    size_t place = 0, next_virtual = 0;
    for (size_t stored = 0; stored + DATA_N_SYS_COLS < table.n_cols; stored++) {
      for (;
           next_virtual < table.n_v_cols && table.v_cols[next_virtual].m_col.ind == place;
           next_virtual++)
        place++;
      places.push_back(place++);
    }
  }
  Table(const Table &) = delete;
  Table &operator=(const Table &) = delete;
  ~Table() { table.release(); }

  dict_table_t &table;
  /** For each stored column. */
  std::vector<size_t> places;
};

namespace prefetch {

namespace {

using replica::Cell;
using replica::Changes;
using replica::EventKind;
using replica::Image;

/** The indexed columns of an image. One of another type than the table's is left out. */
Values indexed_values(const Changes::Table &open, const Image &image) {
  Values values;
  IntegerBuffer buffer{};
  for (size_t i = 0; i < open.places.size() && open.places[i] < image.size(); i++) {
    const dict_col_t &column = open.table.cols[i];
    const Cell &cell = image[open.places[i]];
    const auto *bytes = reinterpret_cast<const byte *>(cell.data);
    if (!column.ord_part) continue;
    if (cell.kind == Cell::kNull && column.is_nullable())
      values.add(i, Value::null());
    else if (cell.kind == Cell::kLittleEndian && column.mtype == DATA_INT)
      values.add(
          i, stored_integer(bytes, cell.length, column.prtype & DATA_UNSIGNED, buffer));
    else if (cell.kind == Cell::kBytes && column.mtype != DATA_INT)
      values.add(i, Value(bytes, cell.length));
  }
  return values;
}

class ReplicaChanges final : public Changes {
 public:
  Table *open(const char *path) override {
    dict_sys.freeze(SRW_LOCK_CALL);
    dict_table_t *table = dict_sys.find_table({path, strlen(path)});
    const dict_index_t *clustered = table ? dict_table_get_first_index(table) : nullptr;
    const bool is_usable = clustered && is_prefetchable(*clustered);
    if (is_usable) table->acquire();
    dict_sys.unfreeze();
    if (!is_usable) return nullptr;
    m_tables.emplace_back(*table);
    return &m_tables.back();
  }

  size_t wanted() override { return m_stream.full() ? 0 : m_stream.wanted(); }

  void push(Table &open, EventKind kind, const Image &image, const Image &after,
            replica::Position event) override {
    const Values row = indexed_values(open, image);
    if (kind == EventKind::kInsert)
      m_stream.insert(open.table, row, event);
    else if (kind == EventKind::kDelete)
      m_stream.remove(open.table, row, event);
    else
      m_stream.update(open.table, row, indexed_values(open, after), event);
  }

  void retire_before(replica::Position event) override { m_stream.retire_before(event); }
  size_t size() const override { return m_stream.size(); }
  void on_applier_miss() override { misses++; }
  void advance() override { m_stream.advance(); }

 private:
  /** Before the stream, whose lookups point into them. */
  std::list<Table> m_tables;
  Owner m_owner{nullptr, Owner::kBackground};
  ChangeStream m_stream{m_owner};
};

}  // namespace

bool ReplicaEngine::is_enabled() const { return global_pages() != 0; }

std::unique_ptr<Changes> ReplicaEngine::begin() {
  return std::unique_ptr<Changes>(new ReplicaChanges());
}

}  // namespace prefetch
}  // namespace outrider
