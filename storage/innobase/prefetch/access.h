// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <vector>

#include "filter.h"
#include "row_consumer.h"

namespace outrider {
namespace prefetch {

/** The look-ahead for one table handle's searches: from keys to index records, from
those to rows if the index is a secondary one, and from rows to their consumers.

A join's consumer pushes into another handle's Access, so those of a statement form
trees. Each reader's hook advances its whole tree. */
class Access {
 public:
  Access(Owner &owner, row_prebuilt_t &prebuilt, KeyStream::Reader reader);
  Access(const Access &) = delete;
  Access &operator=(const Access &) = delete;
  ~Access();

  KeyStream &keys() { return m_keys; }
  const TABLE *table() const { return m_table; }

  // Its shape.

  void add(RowConsumer &consumer);
  void remove(RowConsumer &consumer);
  bool has(RowConsumer::Kind kind) const;
  Access *feeder() const { return m_feeder; }
  void set_feeder(Access *feeder) { m_feeder = feeder; }

  /** What a row must pass to be joined or changed. */
  void set_filter(Filter filter);
  const Filter &filter() const { return m_filter; }

  /** The columns of earlier tables whose values its lookups carry. */
  const std::vector<JoinColumn> &carried_columns() const { return m_carried_columns; }
  /** Adds one, also to the accesses through which it comes. */
  void carry(const JoinColumn &column);
  /** Their values for the reader's current rows. See JoinColumn::current(). */
  Values current_values() const;
  /** Keeps those for the search that begins. */
  const Values &capture();

  /** The reader checks the rows behind a covering index, where its leaves are too new. */
  void expect_version_checks() { m_checks_versions = true; }
  /** The server reads the row of each index record by its position. */
  void expect_row_reads() { m_server_reads_rows = true; }

  // What the reader does.

  /** It is about to make a lookup that may have been foreseen. */
  bool reach(uint64_t tag, uint64_t origin = 0);
  void on_search();
  /** Whether on_record() has anything to do. */
  bool is_active();
  /** Whether the search was not foreseen, and adopt() should be called. */
  bool wants_search() const;
  void adopt(Lookup search);
  void on_record(const dict_index_t &index, const rec_t *rec);
  void on_leaving(uint32_t leaf);

  /** Runs the stages of this access, and of those that it feeds. */
  void advance();
  /** Runs those of the whole tree, at once or after a few more calls. */
  void advance_tree(bool is_urgent);

 private:
  /** What the two followers share: they end in the consumers. */
  class ToConsumers : public Follower {
   public:
    explicit ToConsumers(Access &access) : m_access(access) {}
    bool is_interested() override;
    size_t room() override;
    bool on_record(const Lookup &lookup, uint64_t number, const Record &row) override;
    void charge(size_t lookups) override;
    void start_over() override;
    bool feed(const Record &record, const Values &carried, const Place &place,
              bool is_last_record);

   protected:
    ~ToConsumers() = default;
    Access &m_access;
    /** Those that were interested at the last room(). */
    std::vector<RowConsumer *> m_fed;
  };

  class RowFollower final : public ToConsumers {
    using ToConsumers::ToConsumers;
  };

  class IndexFollower final : public ToConsumers {
   public:
    using ToConsumers::ToConsumers;
    bool is_interested() override;
    size_t room() override;
    bool on_record(const Lookup &lookup, uint64_t number, const Record &record) override;
    void charge(size_t lookups) override;
    void retire_before(uint64_t number) override;
    void start_over() override;

   private:
    bool m_feeds_rows = false;
  };

  void read_carried_columns(Values &values) const;
  bool reads_rows() const;
  bool may_read_rows() const;
  bool is_too_new(const Record &record) const;
  const Filter &pushed_filter();

  row_prebuilt_t &m_prebuilt;
  const TABLE *const m_table;
  IndexFollower m_index_follower{*this};
  RowFollower m_row_follower{*this};
  KeyStream m_keys;
  KeyStream m_rows;
  std::vector<RowConsumer *> m_consumers;
  Access *m_feeder = nullptr;

  Filter m_filter;
  /** The condition that the server has pushed to the index, and its filter. */
  const Item *m_pushed = nullptr;
  Filter m_pushed_filter;
  std::vector<JoinColumn> m_carried_columns;
  Values m_carried;

  uint64_t m_misses_at_search;
  /** Nothing was of interest at this count of misses. */
  uint64_t m_idle_at = ~uint64_t{0};
  unsigned m_calls = 0;
  bool m_search_is_foreseen = false;
  bool m_checks_versions = false;
  bool m_server_reads_rows = false;
};

}  // namespace prefetch
}  // namespace outrider
