// SPDX-License-Identifier: GPL-2.0-only
// InnoDB's side of the interface through which the SQL layer gives hints.
#define MYSQL_SERVER
#include "handle.h"

#include "row0merge.h"

#include "lookahead/engine.h"
#include "replica_changes.h"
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

/** The columns that the server has put into a row buffer. */
class AnnouncedRow final : public Row {
 public:
  explicit AnnouncedRow(const std::vector<const Field *> &fields) {
    IntegerBuffer buffer{};
    for (const Field *field : fields)
      m_values.add(column_number(*field), StoredForm(*field).from_field(*field, buffer));
  }
  Value column(size_t number) const override { return m_values.column(number); }

 private:
  Values m_values;
};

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

  void before_next_group(handler &file, const uchar *key, size_t length) override {
    const Handle handle(file);
    dict_index_t *index = handle.prebuilt().index;
    if (Streams *streams = index ? handle.streams() : nullptr)
      streams->groups().before_next_group(*index, Key::from_server(*index, key, length));
  }

  Waits &waits(handler &file) override { return Handle(file).hooks().waits; }

  JoinState join_state(handler &file) override {
    const Handle handle(file);
    const Streams *streams = handle.streams();
    if (!streams || !handle.hooks().has_searched()) return kTooEarly;
    return streams->is_placed() ? kPlaced : kUnplaced;
  }

  void place(handler &file, const JoinPlace &place) override {
    const Handle inner(file);
    Streams &streams = *inner.streams();
    streams.place();
    dict_index_t *index = place.outer ? inner.usable_index(place.keyno) : nullptr;
    if (index)
      streams.join_with(*Handle(*place.outer).streams(), *index,
                        Key::from_server(*index, place.key, place.key_length),
                        place.sources);
  }

  void set_condition(handler &file, const Condition &condition) override {
    Handle(file).streams()->access().set_filter(Filter(condition));
  }

  const TABLE *feeder_of(handler &file) override {
    const Access *feeder = Handle(file).streams()->access().feeder();
    return feeder ? feeder->table() : nullptr;
  }

  void before_join_search(handler &file) override {
    Handle(file).streams()->before_join_search();
  }

  size_t before_insert(handler &file, uint64_t tag, size_t &queued) override {
    const Handle handle(file);
    Streams *streams = handle.streams();
    if (!streams) return 0;
    ChangeStream &inserts = streams->inserts();
    inserts.expect_upserts_to_change(handle.hooks().changed_indexes());
    inserts.reach(tag);
    queued = inserts.size();
    return inserts.full() ? 0 : inserts.wanted();
  }

  void push_insert(handler &file, const std::vector<const Field *> &fields,
                   bool is_upsert, uint64_t tag) override {
    const Handle handle(file);
    ChangeStream &inserts = handle.streams()->inserts();
    if (is_upsert)
      inserts.upsert(*handle.prebuilt().table, AnnouncedRow(fields), tag);
    else
      inserts.insert(*handle.prebuilt().table, AnnouncedRow(fields), tag);
  }

  void request_inserts(handler &file) override {
    if (Streams *streams = Handle(file).streams()) streams->inserts().advance();
  }
};

InnodbEngine innodb_engine;
ReplicaEngine replica_engine;

}  // namespace
}  // namespace prefetch
}  // namespace outrider
