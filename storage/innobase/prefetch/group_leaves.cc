// SPDX-License-Identifier: GPL-2.0-only
#include "group_leaves.h"

#include "rem0cmp.h"

#include "../upstream_innodb.h"
#include "read_batch.h"

namespace outrider {
namespace prefetch {

void GroupLeaves::before_next_group(dict_index_t &index, const Key &group) {
  if (!group || !m_leaves.misses_pages() || !is_prefetchable(index)) return;
  const ReadBatch batch;
  NodeCursor cursor(index, m_owner);
  if (cursor.seek(*group.tuple(), PAGE_CUR_LE) != NodeCursor::kFound) return;
  m_leaves.charge(1);
  if (!m_leaves.reach(cursor.leaf_page_no())) m_leaves.clear();
  if (const size_t wanted = m_leaves.wanted()) {
    const bool is_placed =
        m_leaves.size() && m_frontier
            ? cursor.seek(*m_frontier.tuple(), PAGE_CUR_LE) == NodeCursor::kFound
            : cursor.step(true) == NodeCursor::kFound;
    if (is_placed) push_borders(cursor, group.n_fields(), wanted);
  }
  cursor.release();
  m_leaves.request();
}

void GroupLeaves::push_borders(NodeCursor &cursor, size_t n_fields, size_t wanted) {
  const size_t kMostPointers = 1024;
  dict_index_t &index = cursor.index();
  Offsets offsets;
  m_frontier = Key::from_record(cursor.pointer(), index);
  for (size_t left = kMostPointers; m_frontier && wanted && left; left--) {
    const uint32_t leaf = cursor.leaf_page_no();
    if (cursor.step(true) != NodeCursor::kFound) return;
    Key key = Key::from_record(cursor.pointer(), index);
    std::swap(key, m_frontier);
    upstream::MatchedFields matched = 0;
    cmp_dtuple_rec_with_match(key.tuple(), cursor.pointer(), &index,
                              offsets.of(cursor.pointer(), index), &matched);
    if (matched >= n_fields) continue;
    Lookup border = Lookup::at(index, std::move(key));
    border.place.tag = leaf;
    m_leaves.push(std::move(border));
    wanted--;
  }
}

}  // namespace prefetch
}  // namespace outrider
