// SPDX-License-Identifier: GPL-2.0-only
// InnoDB's side of the interface through which the SQL layer gives hints.
#define MYSQL_SERVER
#include "handle.h"

#include "row0merge.h"

#include "lookahead/engine.h"
#include "shared.h"
#include "streams.h"

namespace outrider {
namespace prefetch {

dict_index_t *Handle::usable_index(unsigned keyno) const {
  dict_index_t *index = m_file.innobase_get_index(keyno);
  return index && is_prefetchable(*index) &&
                 row_merge_is_index_usable(prebuilt().trx, index)
             ? index
             : nullptr;
}

namespace {

/** @return whether a value of one field can be searched for in the other as it is */
bool same_stored_form(const dict_field_t &outer, const dict_field_t &inner) {
  const dict_col_t &a = *outer.col;
  const dict_col_t &b = *inner.col;
  return !outer.prefix_len && !inner.prefix_len && a.mtype == b.mtype &&
         ((a.prtype ^ b.prtype) & ~(DATA_NOT_NULL | DATA_LONG_TRUE_VARCHAR)) == 0 &&
         (a.len == b.len || a.mtype == DATA_VARCHAR || a.mtype == DATA_VARMYSQL);
}

/** @return whether the outer cursor's records hold all of the inner key */
bool map_columns(const Handle &outer, const Field *const *fields, size_t n_fields,
                 JoinColumns &columns) {
  const dict_index_t *index = columns.outer_index = outer.prebuilt().index;
  if (!index || !is_prefetchable(*index) || !columns.inner_index) return false;
  for (size_t i = 0; i < n_fields; i++) {
    if (!fields[i]->stored_in_db()) return false;
    const ulint position =
        dict_index_get_nth_col_pos(index, innodb_col_no(fields[i]), nullptr);
    if (position == ULINT_UNDEFINED ||
        !same_stored_form(index->fields[position], columns.inner_index->fields[i]))
      return false;
    columns.positions.push_back(static_cast<uint16_t>(position));
  }
  return true;
}

class InnodbEngine final : public PrefetchEngine {
 public:
  InnodbEngine() noexcept { prefetch_engine = this; }
  ~InnodbEngine() override { prefetch_engine = nullptr; }

  bool serves(const handler &file) const override {
    return file.ht->db_type == DB_TYPE_INNODB;
  }

  bool enabled(THD *thd) const override { return configured_pages(thd) != 0; }

  KeyQueue *queue(handler &file, KeySource source) override {
    Streams *streams = Handle(file).streams();
    return streams ? &streams->queue(source) : nullptr;
  }

  RangeLookahead &range_lookahead(handler &file) override {
    return Handle(file).hooks().ranges();
  }

  void set_low_end(handler &file, const key_range &end) override {
    Handle(file).hooks().set_low_end(end);
  }

  void expect_row_reads(handler &file) override {
    Handle(file).hooks().expect_row_reads();
  }

  bool wants_join(handler &inner) override {
    const Streams *streams = Handle(inner).streams();
    return streams && !streams->join_is_decided();
  }

  void link_join(handler &inner_file, handler *outer_file, const Field *const *fields,
                 size_t n_fields) override {
    const Handle inner(inner_file);
    Streams &streams = *inner.streams();
    Streams *outer_streams = outer_file ? Handle(*outer_file).streams() : nullptr;
    JoinColumns columns;
    columns.inner_index = inner.usable_index(inner_file.active_index);
    if (outer_streams && map_columns(Handle(*outer_file), fields, n_fields, columns)) {
      columns.reads_rows = inner.reads_rows(*columns.inner_index);
      streams.join_with(*outer_streams, std::move(columns));
    } else {
      streams.decline_join();
    }
  }
};

InnodbEngine innodb_engine;

}  // namespace
}  // namespace prefetch
}  // namespace outrider
