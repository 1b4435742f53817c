// SPDX-License-Identifier: GPL-2.0-only
// A KeyStream's first stage: from keys to leaves.
#include "key_stream.h"

#include "../estimate/policy/sampling.h"

namespace outrider {
namespace prefetch {

/** A cursor that looks for the first record with a key starts before a pointer that has
it, even if the key is unique. */
page_cur_mode_t KeyStream::descent_mode(const Lookup &lookup) {
  return lookup.after_first || lookup.extent == Lookup::kPoint ? PAGE_CUR_LE : PAGE_CUR_L;
}

void KeyStream::request() {
  request_in_order();
  pay();
}

void KeyStream::pay() {
  spend(m_charged);
  m_charged = 0;
}

void KeyStream::request_in_order() {
  // The reader fetches its current leaf itself, with no hand-over between threads.
  size_t &position = m_queue.requested =
      std::max<size_t>(m_queue.requested, has_current());
  if (position == m_queue.size() || !m_pacer.is_interested()) return;
  size_t room = m_pacer.room();
  while (room && position < m_queue.size()) {
    dict_index_t *index = m_queue[position].lookup.index;
    if (!index) {
      position++;
      continue;
    }
    NodeCursor cursor(*index, m_owner);
    const size_t end = std::min<size_t>(m_queue.size(), position + kBacklog);
    for (; room && position < end && m_queue[position].lookup.index == index;
         position++) {
      if (request_leaves(m_queue[position], cursor, room)) continue;
      cursor.release();
      return scout(room);
    }
  }
}

/** The stage waits for a node page. Those of the later steps are read meanwhile. */
void KeyStream::scout(size_t most) {
  size_t &position = m_queue.scouted = std::max(m_queue.scouted, m_queue.requested + 1);
  const size_t end = std::min(m_queue.size(), m_queue.requested + m_pacer.window());
  for (; most && position < end; position++) {
    const Lookup &lookup = m_queue[position].lookup;
    if (!lookup.index) continue;
    NodeCursor cursor(*lookup.index, m_owner);
    most -= cursor.seek(*lookup.first.tuple(), descent_mode(lookup)) ==
            NodeCursor::kRequestedNode;
  }
}

/** @return the most leaves, from the start of the range, that the reader will need */
size_t KeyStream::leaves_to_request(const Lookup &lookup, NodeCursor &cursor) {
  if (lookup.extent == Lookup::kPoint) return 1;
  if (m_reader == kEstimatingFromLeaves) return estimate::kMostCountedLeaves;
  if (m_reader != kEstimatingFromNodes) return kMostLeavesPerRange;

  size_t leaves = 1;
  if (cursor.seek(*lookup.first.tuple(), descent_mode(lookup)) == NodeCursor::kFound) {
    while (leaves <= estimate::kMostCountedLeaves &&
           cursor.step(true) == NodeCursor::kFound &&
           !lookup.ends_before(cursor.pointer()))
      leaves++;
  }
  return estimate::leading_leaves_read(leaves);
}

bool KeyStream::request_leaves(Step &step, NodeCursor &cursor, size_t &room) {
  const Lookup &lookup = step.lookup;
  const size_t most = leaves_to_request(lookup, cursor);
  if (!most) return true;
  const NodeCursor::Result result =
      cursor.seek(*lookup.first.tuple(), descent_mode(lookup));
  if (result == NodeCursor::kNone) spend(1);
  if (result == NodeCursor::kRequestedNode) m_pacer.found_absent();
  if (result != NodeCursor::kFound) return result == NodeCursor::kNone;

  step.first_leaf = cursor.leaf_page_no();
  uint32_t leaf = step.first_leaf;
  for (size_t leaves = 1;; leaves++, leaf = cursor.leaf_page_no()) {
    request_page(step, *lookup.index->table->space, leaf, room);
    if (leaves == most || cursor.step(true) != NodeCursor::kFound) break;
    if (lookup.ends_before(cursor.pointer())) step.last_leaf = leaf;
    if (step.last_leaf == leaf) break;
    if (!room) return false;
  }
  return true;
}

void KeyStream::request_page(Step &step, fil_space_t &space, uint32_t page_no,
                             size_t &room) {
  const page_id_t id{space.id, page_no};
  if (id == m_last_page) return spend(1);
  const Pacer::Outcome outcome = m_pacer.request(space, page_no);
  if (outcome == Pacer::kRefused) {
    room = 0;
    return;
  }
  m_last_page = id;
  uint32_t &last_leaf =
      m_last_leaves[step.lookup.index->id % array_elements(m_last_leaves)];
  // A change that goes through an index in order uses each leaf only once.
  const bool comes_back = last_leaf && last_leaf != page_no;
  last_leaf = page_no;
  if (outcome == Pacer::kCached)
    return keep_if_reused(id, m_owner.keeps_pages && comes_back);
  room--;
  if (!step.pages_requested++) step.first_requested = id;
  if (!step.lookup.index->is_primary()) request_change_bitmap(space, page_no);
}

}  // namespace prefetch
}  // namespace outrider
