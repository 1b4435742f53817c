// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "handle.h"

#include "access.h"
#include "read_batch.h"

namespace outrider {
namespace prefetch {

namespace {

/** It is only compared, so it may go out of date. */
Place place_of(const rec_t *rec, uint64_t origin) {
  Place place;
  place.leaf = page_get_page_no(page_align(rec));
  place.tag = uint64_t{place.leaf} << 32 | page_offset(rec);
  place.origin = origin;
  return place;
}

}  // namespace

Access::Access(Owner &owner, row_prebuilt_t &prebuilt, KeyStream::Reader reader)
    : m_prebuilt(prebuilt),
      m_table(prebuilt.m_mysql_table),
      m_keys(owner, reader, &m_index_follower),
      m_rows(owner, reader == KeyStream::kThorough ? reader : KeyStream::kPlain,
             &m_row_follower),
      m_misses_at_search(misses) {}

Access::~Access() {
  for (RowConsumer *consumer : m_consumers) consumer->on_orphaned();
}

void Access::add(RowConsumer &consumer) {
  m_consumers.push_back(&consumer);
  m_idle_at = ~uint64_t{0};
  m_keys.follow_again();
}

void Access::remove(RowConsumer &consumer) {
  m_consumers.erase(std::find(m_consumers.begin(), m_consumers.end(), &consumer));
}

bool Access::has(RowConsumer::Kind kind) const {
  return std::any_of(m_consumers.begin(), m_consumers.end(),
                     [=](const RowConsumer *consumer) { return consumer->kind == kind; });
}

void Access::set_filter(Filter filter) {
  m_filter = std::move(filter);
  m_filter.for_each_column([this](const JoinColumn &column) { carry(column); });
}

void Access::carry(const JoinColumn &column) {
  const auto is_it = [&](const JoinColumn &other) { return other.id() == column.id(); };
  if (column.is_in(m_table) ||
      std::any_of(m_carried_columns.begin(), m_carried_columns.end(), is_it))
    return;
  m_carried_columns.push_back(column);
  capture();
  // The queued lookups lack the value.
  m_keys.forget();
  if (!m_feeder) return;
  m_feeder->carry(column);
  m_feeder->m_keys.follow_again();
}

void Access::read_carried_columns(Values &values) const {
  IntegerBuffer buffer{};
  for (const JoinColumn &column : m_carried_columns)
    values.add(column.id(), column.current(buffer));
}

Values Access::current_values() const {
  Values values;
  read_carried_columns(values);
  return values;
}

const Values &Access::capture() {
  m_carried.clear();
  read_carried_columns(m_carried);
  return m_carried;
}

bool Access::reach(uint64_t tag, uint64_t origin) {
  return m_search_is_foreseen = m_keys.reach(tag, origin);
}

void Access::on_search() {
  if (!m_search_is_foreseen) m_keys.leave();
  m_search_is_foreseen = false;
  m_misses_at_search = misses;
}

bool Access::is_active() {
  if (m_idle_at == misses) return false;
  if (m_index_follower.is_interested()) return true;
  m_idle_at = misses;
  return false;
}

/** Adopting undoes the following of later lookups, which a short search does not repay.
 */
bool Access::wants_search() const {
  return !m_keys.has_current() &&
         (m_keys.can_adopt_freely() || misses - m_misses_at_search >= 2);
}

void Access::adopt(Lookup search) {
  search.carried = m_carried;
  m_keys.adopt(std::move(search));
}

void Access::on_record(const dict_index_t &index, const rec_t *rec) {
  if (!m_keys.has_current() || m_keys.current().index != &index) return;
  m_keys.catch_up(rec);
  const Place here = place_of(rec, m_keys.current_number());
  bool is_urgent = false;
  if (!index.is_primary() && may_read_rows()) {
    // The last row may have arrived only with the reader's own read.
    if (m_rows.has_current() && m_rows.can_adopt_freely()) m_rows.follow();
    m_rows.reach(here.tag, here.origin);
    is_urgent = m_rows.is_urgent();
  }
  for (RowConsumer *consumer : m_consumers) {
    if (consumer->kind == RowConsumer::kJoin) continue;
    consumer->stream().pass_record(here);
    is_urgent |= consumer->stream().is_urgent();
  }
  advance_tree(is_urgent);
}

void Access::on_leaving(uint32_t leaf) {
  if (!m_keys.has_current()) return;
  const uint64_t origin = m_keys.current_number();
  m_rows.pass_leaf(origin, leaf, 1);
  for (RowConsumer *consumer : m_consumers)
    consumer->stream().pass_leaf(
        origin, leaf,
        consumer->kind == RowConsumer::kJoin ? MYSQL_FETCH_CACHE_SIZE + 1 : 0);
}

/** The stages nearest to the reader request first, as their pages are needed soonest. */
void Access::advance() {
  m_keys.follow();
  m_rows.follow();
  for (RowConsumer *consumer : m_consumers) consumer->advance();
  m_rows.request();
  m_keys.request();
}

void Access::advance_tree(bool is_urgent) {
  const unsigned kCallsPerAdvance = 8;
  if (!is_urgent && ++m_calls % kCallsPerAdvance) return;
  Access *root = this;
  while (root->m_feeder) root = root->m_feeder;
  const ReadBatch batch;
  root->advance();
}

bool Access::reads_rows() const {
  return m_server_reads_rows || m_prebuilt.need_to_access_clustered;
}

bool Access::may_read_rows() const {
  return m_prebuilt.index && !m_prebuilt.index->is_primary() &&
         (reads_rows() || m_checks_versions);
}

bool Access::is_too_new(const Record &record) const {
  const ReadView &view = m_prebuilt.trx->read_view;
  return m_checks_versions && view.is_open() &&
         !view.sees(page_get_max_trx_id(page_align(record.rec)));
}

const Filter &Access::pushed_filter() {
  Item *pushed = m_prebuilt.idx_cond ? m_prebuilt.idx_cond->pushed_idx_cond : nullptr;
  if (pushed != m_pushed) m_pushed_filter = Filter(condition_on(*m_table, pushed));
  m_pushed = pushed;
  return m_pushed_filter;
}

bool Access::ToConsumers::is_interested() {
  return std::any_of(
      m_access.m_consumers.begin(), m_access.m_consumers.end(),
      [](RowConsumer *consumer) { return consumer->stream().is_interested(); });
}

size_t Access::ToConsumers::room() {
  size_t room = ~size_t{0};
  m_fed.clear();
  for (RowConsumer *consumer : m_access.m_consumers) {
    if (!consumer->stream().is_interested()) continue;
    m_fed.push_back(consumer);
    room = std::min(room, consumer->stream().wanted());
  }
  return room;
}

/** @param is_last_record  whether the server gets its values from this record */
bool Access::ToConsumers::feed(const Record &record, const Values &carried,
                               const Place &place, bool is_last_record) {
  if (m_fed.empty()) return false;
  const bool passes = is_last_record && !record.is_deleted() &&
                      m_access.m_filter.may_pass(m_access.m_table, record, carried);
  bool has_led = false;
  for (RowConsumer *consumer : m_fed)
    if (consumer->kind == RowConsumer::kOffPage ? record.index.is_primary() : passes)
      has_led |= consumer->on_row(record, carried, place);
  return has_led;
}

bool Access::ToConsumers::on_record(const Lookup &lookup, uint64_t, const Record &row) {
  return feed(row, lookup.carried, lookup.place, m_access.reads_rows());
}

void Access::ToConsumers::charge(size_t lookups) {
  for (RowConsumer *consumer : m_access.m_consumers) consumer->stream().charge(lookups);
}

void Access::ToConsumers::start_over() {
  for (RowConsumer *consumer : m_access.m_consumers) consumer->stream().forget();
}

bool Access::IndexFollower::is_interested() {
  return (m_access.may_read_rows() && m_access.m_rows.misses_pages()) ||
         ToConsumers::is_interested();
}

size_t Access::IndexFollower::room() {
  m_feeds_rows = m_access.may_read_rows() && m_access.m_rows.is_interested();
  if (!m_feeds_rows) return ToConsumers::room();
  if (!m_access.reads_rows())
    return std::min(ToConsumers::room(), m_access.m_rows.wanted());
  m_fed.clear();
  return m_access.m_rows.wanted();
}

bool Access::IndexFollower::on_record(const Lookup &lookup, uint64_t number,
                                      const Record &record) {
  const Place place = place_of(record.rec, number);
  const bool has_led = feed(record, lookup.carried, place, true);
  if (!m_feeds_rows || record.index.is_primary() ||
      !((m_access.reads_rows() && !record.is_deleted()) || m_access.is_too_new(record)) ||
      !m_access.pushed_filter().may_pass(m_access.m_table, record, lookup.carried))
    return has_led;
  Lookup row = Lookup::at(*dict_table_get_first_index(record.index.table),
                          Key::row_of(record.rec, record.index));
  row.place = place;
  if (!m_access.m_consumers.empty()) row.carried = lookup.carried;
  m_access.m_rows.push(std::move(row));
  return true;
}

void Access::IndexFollower::charge(size_t lookups) {
  // That passes it on to the consumers.
  m_access.m_rows.charge(lookups);
}

void Access::IndexFollower::retire_before(uint64_t number) {
  m_access.m_rows.retire_before(number);
  for (RowConsumer *consumer : m_access.m_consumers)
    consumer->stream().retire_before(number);
}

void Access::IndexFollower::start_over() { m_access.m_rows.forget(); }

}  // namespace prefetch
}  // namespace outrider
