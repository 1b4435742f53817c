// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "handle.h"

#include "server_queue.h"

namespace outrider {
namespace prefetch {

void ServerQueue::push(Lookup lookup, uint64_t tag) {
  lookup.place.tag = tag;
  m_stream.push(std::move(lookup));
  m_has_pushed = true;
}

void ServerQueue::push_range(handler &file, unsigned keyno, const KEY_MULTI_RANGE &range,
                             uint64_t tag) {
  dict_index_t *index = Handle(file).usable_index(keyno);
  const key_range &first = range.start_key;
  const key_range &last = range.end_key;
  if (!index || !first.keypart_map) return push_nothing(tag);
  Key key = Key::from_server(*index, first.key, first.length);
  Lookup lookup;
  if (range.range_flag & EQ_RANGE) {
    lookup = Lookup::equal_to(*index, std::move(key));
  } else {
    lookup.index = index;
    lookup.first = std::move(key);
    lookup.after_first = first.flag == HA_READ_AFTER_KEY;
    if (last.keypart_map) {
      lookup.last.key = Key::from_server(*index, last.key, last.length);
      lookup.last.inclusive = last.flag != HA_READ_BEFORE_KEY;
    }
  }
  // A source of joined keys has put its coming row into the table's buffer.
  lookup.carried = m_access.current_values();
  push(std::move(lookup), tag);
}

/** It carries no values: a DELETE reads its rows after the join's tables are freed. */
void ServerQueue::push_row(handler &file, const uchar *position, uint64_t tag) {
  dict_index_t &index = *dict_table_get_first_index(Handle(file).prebuilt().table);
  push(Lookup::equal_to(index, Key::from_server(index, position, file.ref_length)), tag);
}

void ServerQueue::push_nothing(uint64_t tag) { push(Lookup(), tag); }

}  // namespace prefetch
}  // namespace outrider
