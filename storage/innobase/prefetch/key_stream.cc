// SPDX-License-Identifier: GPL-2.0-only
// The queue's two ends. key_stream_request.cc and key_stream_follow.cc have the stages.
#include "key_stream.h"

namespace outrider {
namespace prefetch {

KeyStream::KeyStream(Owner &owner, Reader reader, Follower *follower)
    : m_owner(owner),
      m_reader(reader),
      m_follower(follower),
      m_pacer(owner, Pacer::kByDescent) {
  if (reader != kPlain) m_pacer.open_fully();
}

bool KeyStream::full() const {
  return m_queue.size() >= kMostSteps || m_memory.room() < sizeof(Step);
}

size_t KeyStream::wanted() {
  const bool requests = m_pacer.is_interested();
  if (!(requests || follower_is_interested()) || full()) return 0;
  const size_t queued = m_queue.size();
  // The lead is earned, like the window, so that a LIMIT wastes little.
  const size_t lead = m_reader == kPlain ? Pacer::kBatch + m_queue.retired() : kMostSteps;
  size_t room = room_below(std::min<size_t>(lead, kMostSteps), size());
  if (requests) {
    // Enough for scout() to find the node pages of a whole window.
    const size_t backlog = std::max<size_t>(kBacklog, m_pacer.window() / 4);
    room = std::min(room, room_below(backlog, queued - m_queue.requested));
  }
  // Pages that wait long for a busy follower may be evicted before they are used.
  if (!requests || m_follower_is_full)
    room = std::min(room, room_below(kBacklog, queued - m_queue.followed));
  // In batches, as a source may have to find its place again.
  return room >= Pacer::kBatch / 2 ? room : 0;
}

void KeyStream::push(Lookup lookup) {
  if (!lookup.first || (lookup.index && !is_prefetchable(*lookup.index)))
    lookup.index = nullptr;
  m_queue.push(Step(std::move(lookup)));
  m_memory.hold(m_bytes += m_queue[m_queue.size() - 1].bytes());
}

bool KeyStream::ends_with(const Place &place) const {
  const Place *last = size() ? &m_queue[m_queue.size() - 1].place() : nullptr;
  return last && last->tag == place.tag && last->origin == place.origin;
}

bool KeyStream::reach(uint64_t tag, uint64_t origin) {
  const size_t position = m_queue.find(tag, origin);
  if (position == m_queue.kNotFound) {
    spend(m_queue.size() / 256);
    leave();
    // Each later search would go through what a stream has left when it stopped.
    if (m_queue.size() && !m_pacer.ahead() && !is_interested()) clear();
    return false;
  }
  if (!position && has_current()) return true;
  drop(position, &m_queue[position]);
  m_queue.make_front_current();
  const Step &step = m_queue[0];
  if (step.pages_requested && m_pacer.was_evicted(step.first_requested)) request_again();
  return true;
}

bool KeyStream::is_urgent() {
  if (has_current() && m_queue[0].pages_requested) return true;
  if (m_queue.requested >= Pacer::kBatch / 4 || !m_pacer.is_interested()) return false;
  spend(1);
  return true;
}

void KeyStream::charge(size_t lookups) {
  m_charged += lookups;
  if (m_follower) m_follower->charge(lookups);
}

void KeyStream::adopt(Lookup lookup) {
  follow_again();
  m_queue.adopt(Step(std::move(lookup)));
  m_memory.hold(m_bytes += m_queue[0].bytes());
}

void KeyStream::pass_leaf(uint64_t origin, uint32_t leaf, size_t kept) {
  drop(room_below(m_queue.through_leaf(origin, leaf), kept));
}

/** @param reached  the step that the reader begins, if it is known */
void KeyStream::drop(size_t count, const Step *reached) {
  if (!count) return;
  for (; count; count--) {
    account_for(m_queue[0], reached);
    m_bytes -= m_queue[0].bytes();
    m_queue.pop();
  }
  m_memory.hold(m_bytes);
  if (m_follower) m_follower->retire_before(m_queue.number_at(0));
}

/** A lookup that the reader skipped may have brought in the page of one that it makes. */
void KeyStream::account_for(const Step &step, const Step *reached) {
  if (!step.pages_requested) return;
  const bool was_used =
      has_current() || state_of(step.first_requested) == PageState::kUsed ||
      (reached && reached->first_leaf == step.first_requested.page_no());
  if (was_used)
    m_pacer.reached(step.pages_requested);
  else if (m_pacer.was_evicted(step.first_requested))
    m_pacer.unreached(step.pages_requested);
  else
    m_pacer.skipped(step.pages_requested);
}

void KeyStream::forget() {
  m_pacer.unreached(m_pacer.ahead());
  while (m_queue.size()) m_queue.pop();
  m_memory.hold(m_bytes = 0);
  follow_again();
}

void KeyStream::follow_again() {
  for (size_t i = 0; i <= m_queue.followed && i < m_queue.size(); i++) {
    m_queue[i].resume = Key();
    m_queue[i].awaited = page_id_t{~0ULL};
  }
  m_queue.followed = 0;
  m_waiting.clear();
  m_has_skipped = m_follower_is_full = false;
  if (m_follower) m_follower->start_over();
}

void KeyStream::request_again() {
  m_pacer.unreached(m_pacer.ahead());
  for (size_t i = 0; i < m_queue.size(); i++) m_queue[i].pages_requested = 0;
  m_queue.requested = m_queue.scouted = 0;
}

}  // namespace prefetch
}  // namespace outrider
