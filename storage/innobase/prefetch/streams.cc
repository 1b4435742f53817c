// SPDX-License-Identifier: GPL-2.0-only
#include "streams.h"

#include "dict0dict.h"
#include "page0page.h"

#include "server_queue.h"

namespace outrider {
namespace prefetch {

namespace {

uint64_t identity(const rec_t *rec) {
  return uint64_t{page_get_page_no(page_align(rec))} << 32 | page_offset(rec);
}

}  // namespace

void Streams::restart_scan() {
  if (m_leaves) m_leaves->restart();
  if (m_rows) m_rows->clear();
  m_rows_exhausted = false;
  for (const auto &inner : m_inner_joins)
    if (const auto join = inner.lock()) join->on_outer_search();
}

void Streams::on_search(const dtuple_t &key) {
  m_knows_range = false;
  restart_scan();
  if (m_join) m_join->on_inner_search(key);
}

void Streams::set_range(bool forward, Bound end) {
  if (m_knows_range) restart_scan();
  m_knows_range = true;
  m_forward = forward;
  m_end = std::move(end);
}

void Streams::before_crossing(dict_index_t &index, const page_t *leaf) {
  if (!m_leaves) m_leaves.reset(new LeafStream(m_most_pages));
  m_leaves->before_crossing(index, leaf, m_forward, m_end);
}

void Streams::on_record(dict_index_t &index, const rec_t *rec, bool needs_rows) {
  if (needs_rows) {
    if (m_ranges) m_ranges->on_row_read();
    if (m_join) m_join->on_row_read();
    look_ahead_for_rows(index, rec);
  }
  for (const auto &inner : m_inner_joins)
    if (const auto join = inner.lock())
      join->on_outer_record(index, rec, m_forward, m_end);
}

void Streams::look_ahead_for_rows(dict_index_t &index, const rec_t *rec) {
  if (!m_rows) m_rows.reset(new KeyStream(m_most_pages, KeyStream::kFiltering));
  KeyStream &rows = *m_rows;
  if (!rows.reach(identity(rec))) {
    // The cursor has left the leaf, or the leaf has changed.
    rows.skip(rows.size());
    m_rows_exhausted = false;
  }

  if (size_t wanted = m_rows_exhausted ? 0 : rows.wanted()) {
    // Every record has a step, so the queue's length says where to go on.
    for (size_t queued = rows.size(); rec && queued; queued--)
      rec = adjacent_user_record(rec, m_forward);
    for (; wanted && !rows.full(); wanted--) {
      rec = rec ? adjacent_user_record(rec, m_forward) : nullptr;
      m_rows_exhausted = !rec || m_end.excludes(rec, index, m_forward);
      if (m_rows_exhausted) break;
      Lookup lookup;
      lookup.index = dict_table_get_first_index(index.table);
      lookup.tag = identity(rec);
      if (!rec_get_deleted_flag(rec, page_rec_is_comp(rec)))
        lookup.first = Key::row_of(rec, index);
      rows.push(std::move(lookup));
    }
  }
  rows.request();
}

KeyQueue &Streams::queue(KeySource source) {
  std::unique_ptr<KeyQueue> &slot = m_queues[source];
  if (!slot) {
    auto *queue = new ServerQueue(m_most_pages, source);
    slot.reset(queue);
    if (source == kRangeList || source == kJoinKeys) m_ranges = &queue->stream();
  }
  return *slot;
}

void Streams::join_with(Streams &outer, JoinColumns columns) {
  m_join_is_decided = true;
  m_join = std::make_shared<JoinStream>(m_most_pages, std::move(columns));
  auto &joins = outer.m_inner_joins;
  joins.erase(
      std::remove_if(joins.begin(), joins.end(),
                     [](const std::weak_ptr<JoinStream> &j) { return j.expired(); }),
      joins.end());
  joins.emplace_back(m_join);
}

}  // namespace prefetch
}  // namespace outrider
