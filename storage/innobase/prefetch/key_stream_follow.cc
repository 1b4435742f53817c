// SPDX-License-Identifier: GPL-2.0-only
// A KeyStream's second stage: from leaves that have arrived to their records.
#include "key_stream.h"

#include "btr0btr.h"

namespace outrider {
namespace prefetch {

namespace {

const page_id_t kNoPage{~0ULL};

/** @return the first user record of a leaf, for a reader going that way */
const rec_t *edge_of(const page_t *leaf, bool forward) {
  return adjacent_user_record(
      forward ? page_get_infimum_rec(leaf) : page_get_supremum_rec(leaf), forward);
}

bool is_arriving(page_id_t id) {
  return id != kNoPage && state_of(id) == PageState::kArriving;
}

/** Instant ALTER TABLE keeps its default values in such a record. */
bool is_metadata(const rec_t *rec) {
  return rec_get_info_bits(rec, page_rec_is_comp(rec)) & REC_INFO_MIN_REC_FLAG;
}

}  // namespace

KeyStream::Quota KeyStream::begin_following() {
  if (m_has_skipped) follow_again();
  return {m_follower->room(), kMostRecordsPerCall};
}

void KeyStream::end_following(const Quota &quota) {
  m_follower_is_full = !quota.results;
  if (const size_t lookups = (kMostRecordsPerCall - quota.records) / kRecordsPerLookup)
    m_follower->charge(lookups);
  // A step that has been followed needs no leaf any more.
  m_queue.requested = std::max(m_queue.requested, m_queue.followed);
}

void KeyStream::follow() {
  if (!m_queue.size() || m_reader == kEstimatingFromLeaves ||
      m_reader == kEstimatingFromNodes)
    return;
  size_t &position = m_queue.followed;
  if (!follower_is_interested()) {
    m_follower_is_full = false;
    while (position < m_queue.requested && check_end(position)) position++;
    m_has_skipped |= position != 0;
    return;
  }
  if (position == m_queue.size() && m_waiting.empty() && !m_has_skipped) return;
  Quota quota = begin_following();
  follow_waiting(quota);
  while (quota.results && quota.records && position < m_queue.size() &&
         follow_step(position, quota))
    position++;
  end_following(quota);
}

void KeyStream::follow_waiting(Quota &quota) {
  for (size_t left = m_waiting.size(); left; left--) {
    const uint64_t number = m_waiting.front();
    if (number >= current_number()) {
      const size_t position = number - current_number();
      if (!quota.results || !follow_step(position, quota)) return;
    }
    m_waiting.pop_front();
  }
}

void KeyStream::catch_up(const rec_t *rec) {
  ut_ad(has_current());
  if ((m_queue.followed && !m_has_skipped) || !follower_is_interested()) return;
  Step &step = m_queue[0];
  if (step.resume && !m_has_skipped) {
    const int order = step.resume.compare(rec, *step.lookup.index);
    if (order ? (order > 0) == step.lookup.forward : step.resumes_after) return;
  }
  Quota quota = begin_following();
  LeafCursor cursor(*step.lookup.index, m_owner);
  step.awaited = kNoPage;
  m_queue.followed = walk(0, cursor, page_align(rec), rec, quota);
  end_following(quota);
}

bool KeyStream::follow_step(size_t position, Quota &quota) {
  Step &step = m_queue[position];
  const Lookup &lookup = step.lookup;
  if (!lookup.index) return true;
  if (is_arriving(step.awaited)) return false;
  const Key &key = step.resume ? step.resume : lookup.first;
  // An adopted scan goes on when its reader next shows where it is.
  if (!key) return false;
  const bool is_after = step.resume ? step.resumes_after : lookup.after_first;

  LeafCursor cursor(*lookup.index, m_owner);
  const LeafCursor::Result result =
      cursor.seek(*key.tuple(), step.resume ? PAGE_CUR_LE : descent_mode(lookup));
  if (result == LeafCursor::kBlocked) await_leaf(position, cursor.blocker(), false);
  if (result != LeafCursor::kFound) return result == LeafCursor::kNone;

  const page_cur_mode_t mode = lookup.forward ? (is_after ? PAGE_CUR_G : PAGE_CUR_GE)
                                              : (is_after ? PAGE_CUR_L : PAGE_CUR_LE);
  const rec_t *rec = cursor.leaf().search(*lookup.index, *key.tuple(), mode);
  if (!rec) return true;
  if (position >= m_queue.requested) {
    spend(1);
    keep_if_reused(page_of(*lookup.index, page_get_page_no(cursor.leaf().frame())));
  }
  quota.records -= std::min<size_t>(quota.records, kLookupsPerFollow * kRecordsPerLookup);
  return walk(position, cursor, cursor.leaf().frame(),
              page_rec_is_user_rec(rec) ? rec : nullptr, quota);
}

/** @param rec  the first record to show, or nullptr if `leaf` has no more */
bool KeyStream::walk(size_t position, LeafCursor &cursor, const page_t *leaf,
                     const rec_t *rec, Quota &quota) {
  Step &step = m_queue[position];
  const Lookup &lookup = step.lookup;
  const uint64_t number = m_queue.number_at(position);
  const auto pause = [&](const rec_t *at, bool is_after) {
    Key key = at ? Key::from_record(at, *lookup.index) : Key();
    if (key) {
      step.resume = std::move(key);
      step.resumes_after = is_after;
    }
    return false;
  };
  Offsets offsets;
  bool has_record = bool(step.resume);
  m_shown = position;
  m_lacks_page = false;
  for (;;) {
    if (!rec) {
      if (lookup.extent == Lookup::kPoint) break;
      const bool is_last = page_get_page_no(leaf) == step.last_leaf;
      const LeafCursor::Result result = cursor.cross(leaf, lookup.forward);
      // The reader looks at the next leaf even if none of its records can be there.
      if (result == LeafCursor::kBlocked) await_leaf(position, cursor.blocker(), true);
      if (is_last || result == LeafCursor::kNone) break;
      if (result == LeafCursor::kBlocked)
        return pause(edge_of(leaf, !lookup.forward), true);
      leaf = cursor.leaf().frame();
      if (!(rec = edge_of(leaf, lookup.forward))) break;
    }
    if (!is_metadata(rec)) {
      if (lookup.excludes(rec)) break;
      if (!quota.results || !quota.records) return pause(rec, false);
      const Record record(rec, *lookup.index, offsets);
      const bool has_led = m_follower->on_record(lookup, number, record);
      (has_led ? quota.results : quota.records)--;
      has_record = true;
      if (lookup.extent == Lookup::kPoint) break;
    }
    rec = adjacent_user_record(rec, lookup.forward);
  }
  if (!has_record) m_follower->on_no_record(lookup, number);
  if (m_lacks_page) m_waiting.push_back(number);
  return true;
}

/** A reader goes on to the next leaf if its records reach to the end of one. That is all
that is worth finding out about a step whose records nobody wants. */
bool KeyStream::check_end(size_t position) {
  Step &step = m_queue[position];
  const Lookup &lookup = step.lookup;
  if (lookup.extent == Lookup::kPoint || step.first_leaf == FIL_NULL ||
      step.first_leaf != step.last_leaf || !m_pacer.is_interested())
    return true;
  const page_id_t id = page_of(*lookup.index, step.first_leaf);
  if (is_arriving(id)) return false;
  // Nearly all end inside the leaf, which can be seen without a descent.
  if (!lookup.index->table->space->zip_size()) {
    const TriedPage guess(*lookup.index, step.first_leaf);
    const rec_t *last = guess && !guess.level() ? edge_of(guess.frame(), false) : nullptr;
    if (!last || is_metadata(last) || lookup.ends_before(last)) return true;
  }
  LeafCursor cursor(*lookup.index, m_owner);
  if (cursor.seek(*lookup.first.tuple(), descent_mode(lookup)) != LeafCursor::kFound)
    return true;
  const rec_t *last = edge_of(cursor.leaf().frame(), false);
  if (last && !is_metadata(last) && !lookup.ends_before(last) &&
      cursor.cross(cursor.leaf().frame(), true) == LeafCursor::kBlocked)
    await_leaf(position, cursor.blocker(), true);
  return true;
}

/** @param page_no  a leaf whose parent or sibling is latched, or FIL_NULL */
void KeyStream::await_leaf(size_t position, uint32_t page_no, bool is_later_leaf) {
  if (page_no == FIL_NULL) return;
  Step &step = m_queue[position];
  const dict_index_t &index = *step.lookup.index;
  step.awaited = page_of(index, page_no);
  if (in_pool(step.awaited)) return;
  if (!position && has_current()) {
    // The reader fetches its first leaf itself, and its LeafStream most of the others.
    if (is_later_leaf && m_owner.room(0, 0))
      m_owner.request_needed(*index.table->space, page_no);
    return;
  }
  size_t room =
      position < m_queue.requested && m_pacer.is_interested() ? m_pacer.room() : 0;
  if (room) request_page(step, *index.table->space, page_no, room);
}

bool KeyStream::need_page(fil_space_t &space, uint32_t page_no) {
  Step &step = m_queue[m_shown];
  const page_id_t id{space.id, page_no};
  const PageState state = state_of(id);
  if (state == PageState::kUnused || state == PageState::kUsed) {
    spend(1);
    return true;
  }
  if (state == PageState::kAbsent)
    if (size_t room = m_pacer.room()) request_page(step, space, page_no, room);
  step.awaited = id;
  m_lacks_page = true;
  return false;
}

}  // namespace prefetch
}  // namespace outrider
