// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "handle.h"

#include "../estimate/estimator.h"
#include "../upstream_innodb.h"
#include "server_queue.h"

namespace outrider {
namespace prefetch {

static KeyStream::Reader reader_of(KeySource source) {
  if (source == kJoinKeys) return KeyStream::kFiltering;
  if (source != kIndexDives) return KeyStream::kPlain;
  return estimate::uses_nodes(current_thd) ? KeyStream::kEstimatingFromNodes
                                           : KeyStream::kEstimatingFromLeaves;
}

ServerQueue::ServerQueue(size_t most_pages, KeySource source)
    : m_stream(most_pages, reader_of(source)), m_source(source) {}

void ServerQueue::push_range(handler &file, unsigned keyno, const KEY_MULTI_RANGE &range,
                             uint64_t tag) {
  const Handle handle(file);
  Lookup lookup;
  lookup.tag = tag;
  lookup.index = handle.usable_index(keyno);
  if (lookup.index && range.start_key.keypart_map) {
    const key_range &first = range.start_key;
    const key_range &last = range.end_key;
    lookup.first = Key::from_server(*lookup.index, first.key, first.length);
    lookup.after_first = first.flag == HA_READ_AFTER_KEY;
    lookup.equality = (range.range_flag & EQ_RANGE) != 0;
    if (!lookup.equality && last.keypart_map) {
      lookup.last.key = Key::from_server(*lookup.index, last.key, last.length);
      lookup.last.inclusive = last.flag != HA_READ_BEFORE_KEY;
    }
    lookup.reads_rows = m_source != kIndexDives && handle.reads_rows(*lookup.index);
  }
  m_stream.push(std::move(lookup));
}

void ServerQueue::push_row(handler &file, const uchar *position, uint64_t tag) {
  Lookup lookup;
  lookup.tag = tag;
  lookup.index = dict_table_get_first_index(Handle(file).prebuilt().table);
  lookup.first = Key::from_server(*lookup.index, position, file.ref_length);
  m_stream.push(std::move(lookup));
}

void ServerQueue::push_nothing(uint64_t tag) {
  Lookup lookup;
  lookup.tag = tag;
  m_stream.push(std::move(lookup));
}

void ServerQueue::request(handler &file) {
  // Called from outside InnoDB, so there is no enclosing scope to undo.
  const upstream::StatisticsScope statistics(file.handler_stats);
  m_stream.request();
}

}  // namespace prefetch
}  // namespace outrider
