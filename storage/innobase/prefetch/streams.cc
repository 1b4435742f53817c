// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "handle.h"

#include "../estimate/estimator.h"
#include "streams.h"

namespace outrider {
namespace prefetch {

void Streams::on_search() {
  m_knows_range = false;
  if (m_leaves) m_leaves->restart();
  if (m_access) m_access->on_search();
}

void Streams::set_range(bool forward, Bound end, bool is_equality) {
  // HANDLER can turn round.
  if (m_knows_range) on_search();
  m_knows_range = true;
  m_forward = forward;
  m_is_equality = is_equality;
  m_end = std::move(end);
}

void Streams::before_crossing(const page_t *leaf) {
  if (!m_leaves) m_leaves.reset(new LeafStream(m_owner));
  m_leaves->before_crossing(*m_prebuilt.index, leaf, m_forward, m_end);
  if (m_access) m_access->on_leaving(page_get_page_no(leaf));
}

Lookup Streams::current_search() const {
  Key end = m_end.key ? Key(*m_end.key.tuple()) : Key();
  if (m_is_equality && end) return Lookup::equal_to(*m_prebuilt.index, std::move(end));
  Lookup search;
  search.index = m_prebuilt.index;
  search.forward = m_forward;
  search.last.key = std::move(end);
  search.last.inclusive = m_end.inclusive;
  return search;
}

/** A search that ends with this record gives a lead only to the tables joined to it. */
bool Streams::leads_further(const rec_t *rec) {
  if (m_access->has(RowConsumer::kJoin)) return true;
  const dict_index_t &index = *m_prebuilt.index;
  if (m_is_equality && m_end.key.n_fields() >= index.n_uniq) return false;
  const rec_t *next = adjacent_user_record(rec, m_forward);
  return !next || !m_end.excludes(next, index, m_forward);
}

void Streams::on_record(const rec_t *rec) {
  if (m_access->wants_search() && leads_further(rec)) m_access->adopt(current_search());
  m_access->on_record(*m_prebuilt.index, rec);
}

Access &Streams::access() {
  if (!m_access) m_access.reset(new Access(m_owner, m_prebuilt, KeyStream::kPlain));
  return *m_access;
}

void Streams::expect_off_page_reads() {
  if (m_off_page) return;
  m_off_page.reset(new OffPageReads(m_owner, m_prebuilt));
  access().add(*m_off_page);
}

void Streams::expect_changes(const IndexSet &changed) {
  if (m_bulk_change) return;
  m_bulk_change.reset(new BulkChange(m_owner, changed));
  if (!m_is_placed)
    access().set_filter(Filter(condition_of_change(*m_prebuilt.m_mysql_table)));
  access().add(*m_bulk_change);
}

Access &Streams::side_access() {
  const KeyStream::Reader reader =
      m_owner.reads_to_the_end() ? KeyStream::kThorough : KeyStream::kPlain;
  if (!m_side_access) m_side_access.reset(new Access(m_owner, m_prebuilt, reader));
  return *m_side_access;
}

GroupLeaves &Streams::groups() {
  if (!m_groups) m_groups.reset(new GroupLeaves(m_owner));
  return *m_groups;
}

KeyQueue &Streams::queue(KeySource source) {
  if (source != kIndexDives && source != kPartitionKeys) {
    if (source != m_source) access().keys().forget();
    m_source = source;
  }
  std::unique_ptr<ServerQueue> &queue = m_queues[source];
  if (queue) return *queue;
  Access *fed = m_access.get();
  if (source == kIndexDives)
    m_dives.reset(fed = new Access(m_owner, m_prebuilt,
                                   estimate::uses_nodes(current_thd)
                                       ? KeyStream::kEstimatingFromNodes
                                       : KeyStream::kEstimatingFromLeaves));
  else if (source == kPartitionKeys)
    fed = &side_access();
  queue.reset(new ServerQueue(*fed));
  return *queue;
}

ChangeStream &Streams::inserts() {
  if (!m_inserts) m_inserts.reset(new ChangeStream(m_owner));
  return *m_inserts;
}

void Streams::join_with(Streams &outer, dict_index_t &index, Key sample,
                        const Field *const *sources) {
  m_link.reset(new JoinLink(outer.access(), access(), index, std::move(sample), sources));
}

void Streams::before_join_search() {
  if (m_link)
    m_link->before_search();
  else if (m_access)
    m_access->capture();
}

}  // namespace prefetch
}  // namespace outrider
