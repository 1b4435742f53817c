// SPDX-License-Identifier: GPL-2.0-only
#include "key_stream.h"

#include "dict0dict.h"
#include "page0page.h"

#include "../estimate/policy/sampling.h"
#include "page_read.h"

namespace outrider {
namespace prefetch {

namespace {

void decrease(size_t &value) { value -= value != 0; }

/** @return whether the key names one record, and with it one leaf */
bool is_complete(const Lookup &lookup) {
  return lookup.first.tuple()->n_fields >= dict_index_get_n_unique_in_tree(lookup.index);
}

}  // namespace

bool KeyStream::Step::excludes(const rec_t *rec) const {
  return lookup.equality ? lookup.first.compare(rec, *lookup.index) < 0
                         : lookup.last.excludes(rec, *lookup.index, true);
}

KeyStream::KeyStream(size_t most_pages, Reader reader)
    : m_reader(reader), m_leaves(most_pages), m_rows(most_pages) {
  if (reader == kEstimatingFromLeaves || reader == kEstimatingFromNodes)
    m_leaves.open_fully();
}

size_t KeyStream::wanted() {
  if (!m_interest.poll() || full()) return 0;
  const size_t goal =
      std::max<size_t>({m_leaves.window(), m_rows.window(), Pacer::kBatch});
  const size_t waiting = size() - m_rows_done;
  // In batches, as a producer may have to find its place again.
  return waiting > goal / 2 ? 0 : std::min(goal - waiting, kMostSteps - size());
}

void KeyStream::push(Lookup lookup) {
  if (!lookup.first || (lookup.index && !is_prefetchable(*lookup.index)))
    lookup.index = nullptr;
  m_steps.emplace_back(std::move(lookup));
  m_memory.hold(m_bytes += m_steps.back().bytes());
  m_was_long |= size() > kLongQueue;
}

void KeyStream::pop_front() {
  m_memory.hold(m_bytes -= m_steps.front().bytes());
  m_steps.pop_front();
  if (m_was_long && m_steps.empty()) {
    // A deque keeps its index, which each finished partition would hold on to.
    std::deque<Step>().swap(m_steps);
    m_was_long = false;
  }
  decrease(m_rows_done);
  decrease(m_leaves_done);
  decrease(m_scouted);
}

void KeyStream::drop(size_t count) {
  for (; count; count--) {
    m_leaves.unreached(m_steps.front().leaves_requested);
    m_rows.unreached(m_steps.front().rows_requested);
    pop_front();
  }
}

void KeyStream::skip(size_t count) {
  if (m_reader == kFiltering) m_lookup_rate.observe(count, 0);
  drop(count);
}

bool KeyStream::reach(uint64_t tag) {
  const auto found = std::find_if(m_steps.begin(), m_steps.end(), [=](const Step &step) {
    return step.lookup.tag == tag;
  });
  if (found == m_steps.end()) return false;
  skip(found - m_steps.begin());

  const Step &step = m_steps.front();
  const bool evicted = step.first_leaf_requested &&
                       m_leaves.was_evicted(*step.lookup.index, step.first_leaf);
  m_leaves.reached(step.leaves_requested);
  m_rows.reached(step.rows_requested);
  m_lookup_rate.observe(1, 1);
  m_row_rate.observe(step.rows_seen, 0);
  pop_front();
  if (evicted) request_again();
  return true;
}

/** Sends all steps through the stages once more. */
void KeyStream::request_again() {
  m_leaves.unreached(m_leaves.ahead());
  m_rows.unreached(m_rows.ahead());
  for (Step &step : m_steps) step = Step(std::move(step.lookup));
  m_rows_done = m_leaves_done = m_scouted = 0;
}

void KeyStream::request() {
  if (!m_lookup_rate.worth_prefetching()) return;
  run_leaf_stage();
  run_row_stage();
}

void KeyStream::run_leaf_stage() {
  if (m_leaves_done == size()) return;
  for (size_t room = m_leaves.room(); room && m_leaves_done < size(); m_leaves_done++) {
    if (!request_leaves(m_steps[m_leaves_done], room)) {
      scout(room);
      return;
    }
  }
}

void KeyStream::run_row_stage() {
  if (m_rows_done == m_leaves_done) return;
  size_t room = m_rows.room();
  while (m_rows_done < m_leaves_done && request_rows(m_steps[m_rows_done], room))
    m_rows_done++;
}

void KeyStream::scout(size_t most) {
  const size_t end = std::min(size(), m_leaves_done + m_leaves.window());
  for (m_scouted = std::max(m_scouted, m_leaves_done + 1); most && m_scouted < end;
       m_scouted++) {
    const Lookup &lookup = m_steps[m_scouted].lookup;
    if (!lookup.index) continue;
    NodeCursor cursor(*lookup.index);
    if (seek(cursor, lookup) == NodeCursor::kRequestedNode) most--;
  }
}

NodeCursor::Result KeyStream::seek(NodeCursor &cursor, const Lookup &lookup) {
  // Records that begin with a partial key may also precede a pointer that does.
  const bool from_equal = lookup.after_first || is_complete(lookup);
  return cursor.seek(*lookup.first.tuple(), from_equal ? PAGE_CUR_LE : PAGE_CUR_L);
}

Pacer::Outcome KeyStream::request_leaf(Pacer &pacer, const dict_index_t &index,
                                       uint32_t page_no, size_t &room) {
  const page_id_t id{index.table->space_id, page_no};
  if (id == m_last_page) return Pacer::kCached;
  m_last_page = id;
  const Pacer::Outcome outcome = pacer.request(index, page_no);
  if (outcome == Pacer::kCached) {
    m_interest.found_cached();
  } else {
    m_interest.found_absent();
    room = outcome == Pacer::kRequested ? room - 1 : 0;
  }
  return outcome;
}

/** @return the most leaves, from the start of the range, that the reader will need */
size_t KeyStream::leaves_to_request(const Step &step) const {
  const Lookup &lookup = step.lookup;
  if (!lookup.index) return 0;
  if (lookup.equality && is_complete(lookup)) return 1;
  if (m_reader == kEstimatingFromLeaves) return estimate::kMostCountedLeaves;
  if (m_reader != kEstimatingFromNodes) return kMostLeavesPerRange;

  NodeCursor cursor(*lookup.index);
  size_t leaves = 1;
  if (seek(cursor, lookup) == NodeCursor::kFound) {
    while (leaves <= estimate::kMostCountedLeaves &&
           cursor.step(true) == NodeCursor::kFound && !step.excludes(cursor.pointer()))
      leaves++;
  }
  return estimate::leading_leaves_read(leaves);
}

bool KeyStream::request_leaves(Step &step, size_t &room) {
  const Lookup &lookup = step.lookup;
  const size_t most = leaves_to_request(step);
  if (!most) return true;
  NodeCursor cursor(*lookup.index);
  const NodeCursor::Result result = seek(cursor, lookup);
  if (result == NodeCursor::kNone) m_interest.found_cached();
  if (result != NodeCursor::kFound) return result == NodeCursor::kNone;

  step.first_leaf = cursor.leaf_page_no();
  step.first_leaf_requested =
      request_leaf(m_leaves, *lookup.index, step.first_leaf, room) == Pacer::kRequested;
  step.leaves_requested = step.first_leaf_requested;

  for (size_t leaves = 1; room && leaves < most; leaves++) {
    if (cursor.step(true) != NodeCursor::kFound || step.excludes(cursor.pointer())) break;
    if (request_leaf(m_leaves, *lookup.index, cursor.leaf_page_no(), room) ==
        Pacer::kRequested)
      step.leaves_requested++;
  }
  return true;
}

bool KeyStream::request_rows(Step &step, size_t &room) {
  const Lookup &lookup = step.lookup;
  if (!lookup.reads_rows || step.first_leaf == FIL_NULL) return true;
  if (!room) return false;
  if (!in_pool(*lookup.index, step.first_leaf)) return true;
  TriedPage leaf;
  {
    // Found anew, because the page may have been freed since it was requested.
    NodeCursor cursor(*lookup.index);
    const NodeCursor::Result result = seek(cursor, lookup);
    if (result != NodeCursor::kFound) return result == NodeCursor::kNone;
    TriedPage(*lookup.index, cursor.leaf_page_no()).swap(leaf);
  }
  if (!leaf) return false;
  if (leaf.level() != 0) return true;

  const rec_t *rec = leaf.search(*lookup.index, *lookup.first.tuple(),
                                 lookup.after_first ? PAGE_CUR_G : PAGE_CUR_GE);
  if (!rec || !page_rec_is_user_rec(rec)) return true;
  for (size_t seen = 0; rec && seen < step.rows_seen; seen++)
    rec = adjacent_user_record(rec, true);

  dict_index_t &clustered = *dict_table_get_first_index(lookup.index->table);
  for (; rec && step.rows_seen < kMostRowsPerRange && !step.excludes(rec);
       rec = adjacent_user_record(rec, true), step.rows_seen++) {
    if (!m_row_rate.worth_prefetching() ||
        rec_get_deleted_flag(rec, page_rec_is_comp(rec)))
      continue;
    if (!room) return false;
    const Key row = Key::row_of(rec, *lookup.index);
    NodeCursor cursor(clustered);
    const auto result = row ? cursor.seek(*row.tuple(), PAGE_CUR_LE) : NodeCursor::kNone;
    if (result == NodeCursor::kNone) break;
    if (result != NodeCursor::kFound) return false;
    if (request_leaf(m_rows, clustered, cursor.leaf_page_no(), room) == Pacer::kRequested)
      step.rows_requested++;
  }
  return true;
}

}  // namespace prefetch
}  // namespace outrider
