// SPDX-License-Identifier: GPL-2.0-only
#include "leaf_stream.h"

#include "btr0btr.h"

#include <thread>

#include "read_batch.h"
#include "shared.h"

namespace outrider {
namespace prefetch {

namespace {

/** A page read ahead costs more processor time than one that the reader fetches. */
bool processors_are_the_limit() {
  static const size_t processors = std::max(2U, std::thread::hardware_concurrency());
  return shared.company.occupies(processors) && !disk_is_slow();
}

}  // namespace

void LeafStream::restart() {
  m_pacer.unreached(m_pacer.ahead());
  m_ahead.clear();
  m_memory.hold(0);
  m_frontier = Key();
  m_surprises = 0;
  m_at_end = false;
}

void LeafStream::before_crossing(dict_index_t &index, const page_t *leaf, bool forward,
                                 const Bound &end) {
  const uint32_t neighbour = forward ? btr_page_get_next(leaf) : btr_page_get_prev(leaf);
  if (neighbour == FIL_NULL) return;
  if (forward != m_forward) restart();
  m_forward = forward;

  const bool foreseen = account_for(index, neighbour);
  if (m_at_end || processors_are_the_limit() || !m_pacer.is_interested()) return;
  const size_t room = std::min(m_pacer.room(foreseen ? 0 : 1), places());
  // A descent is shared among several requests, unless the reader is close behind.
  if (room && room >= std::min<size_t>(m_ahead.size() / 8, Pacer::kBatch / 4))
    extend(index, leaf, end, room);
}

size_t LeafStream::places() const {
  return std::min(m_most_pages - m_ahead.size(), m_memory.room() / sizeof(Leaf));
}

bool LeafStream::account_for(const dict_index_t &index, uint32_t page_no) {
  const auto found = std::find_if(m_ahead.begin(), m_ahead.end(), [=](const Leaf &leaf) {
    return leaf.page_no == page_no;
  });
  if (found == m_ahead.end()) {
    // One is a page split; many mean that the reader has overtaken the frontier.
    if (m_ahead.empty())
      m_frontier = Key();
    else if (++m_surprises == kMostSurprises)
      restart();
    return false;
  }
  m_surprises = 0;
  if (found->requested && m_pacer.was_evicted(page_of(index, page_no))) {
    restart();
    return false;
  }
  // Leaves before it were merged away.
  m_pacer.unreached(std::count_if(m_ahead.begin(), found,
                                  [](const Leaf &leaf) { return leaf.requested; }));
  m_pacer.reached(found->requested);
  m_ahead.erase(m_ahead.begin(), found + 1);
  m_memory.hold(m_ahead.size() * sizeof(Leaf));
  return true;
}

/** Moves on to the next leaf, if it can hold a record of the range. */
bool LeafStream::advance(NodeCursor &cursor, const dict_index_t &index,
                         const Bound &end) {
  // A pointer's key is the border between its leaf and the one on the left.
  if (!m_forward && end.excludes(cursor.pointer(), index, false)) {
    m_at_end = true;
    return false;
  }
  const NodeCursor::Result result = cursor.step(m_forward);
  m_at_end = result == NodeCursor::kNone || (result == NodeCursor::kFound && m_forward &&
                                             end.excludes(cursor.pointer(), index, true));
  return result == NodeCursor::kFound && !m_at_end;
}

void LeafStream::extend(dict_index_t &index, const page_t *leaf, const Bound &end,
                        size_t room) {
  Key here;
  if (!m_frontier) {
    const rec_t *last = adjacent_user_record(page_get_supremum_rec(leaf), false);
    if (last) here = Key::from_record(last, index);
    if (!here) return;
  }
  const ReadBatch batch;
  NodeCursor cursor(index, m_owner);
  if (cursor.seek(*(here ? here : m_frontier).tuple(), PAGE_CUR_LE) != NodeCursor::kFound)
    return;
  // The reader fetches the very next leaf itself, with no hand-over between threads.
  if (here && !advance(cursor, index, end)) return;

  for (size_t left = places();
       room && left && m_pacer.is_interested() && advance(cursor, index, end); left--) {
    const uint32_t page_no = cursor.leaf_page_no();
    const Pacer::Outcome outcome = m_pacer.request(*index.table->space, page_no);
    m_ahead.push_back({page_no, outcome == Pacer::kRequested});
    if (outcome == Pacer::kRefused) break;
    room -= outcome == Pacer::kRequested;
  }
  m_memory.hold(m_ahead.size() * sizeof(Leaf));
  m_frontier = Key::from_record(cursor.pointer(), index);
  // With wide keys, a node page lists too few leaves to cover the wait for the next.
  if (!m_at_end && m_pacer.window() >= Pacer::kBatch) cursor.request_sibling(m_forward);
}

}  // namespace prefetch
}  // namespace outrider
