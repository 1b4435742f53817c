// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "range_lookahead.h"

namespace outrider {

namespace {

RangeLookahead &self(void *argument) { return *static_cast<RangeLookahead *>(argument); }

}  // namespace

/** The handler tests the optional functions for null, so each case has its table. */
RANGE_SEQ_IF &RangeLookahead::functions_like(const RANGE_SEQ_IF &original) {
  struct Forward {
    static range_seq_t init(void *argument, uint n_ranges, uint flags) {
      RangeLookahead &lookahead = self(argument);
      lookahead.m_list = lookahead.m_init(lookahead.m_argument, n_ranges, flags);
      lookahead.m_list_ended = false;
      // Skips their tags, so that the engine's queue drops what it has of them.
      lookahead.m_handed_out += lookahead.m_early.size();
      lookahead.m_early.clear();
      return argument;
    }
    static bool next(range_seq_t argument, KEY_MULTI_RANGE *range) {
      return !self(argument).next(*range);
    }
    static bool skip_record(range_seq_t argument, range_id_t id, uchar *rowid) {
      return self(argument).m_skip_record(self(argument).m_list, id, rowid);
    }
    static bool skip_tuple(range_seq_t argument, range_id_t id) {
      return self(argument).m_skip_index_tuple(self(argument).m_list, id);
    }
  };
  // get_key_info serves only sorting by key, which does not come through here.
  static RANGE_SEQ_IF tables[2][2] = {
      {{nullptr, Forward::init, Forward::next, nullptr, nullptr},
       {nullptr, Forward::init, Forward::next, nullptr, Forward::skip_tuple}},
      {{nullptr, Forward::init, Forward::next, Forward::skip_record, nullptr},
       {nullptr, Forward::init, Forward::next, Forward::skip_record,
        Forward::skip_tuple}}};
  return tables[original.skip_record != nullptr][original.skip_index_tuple != nullptr];
}

void RangeLookahead::wrap(handler &file, unsigned keyno, KeySource source,
                          RANGE_SEQ_IF *&functions, void *&argument,
                          bool dives_into_equalities) {
  m_file = &file;
  m_keyno = keyno;
  m_source = source;
  m_dives_into_equalities = dives_into_equalities;
  m_init = functions->init;
  m_next = functions->next;
  m_skip_record = functions->skip_record;
  m_skip_index_tuple = functions->skip_index_tuple;
  m_argument = argument;
  functions = &functions_like(*functions);
  argument = this;
}

void RangeLookahead::save(const KEY_MULTI_RANGE &range, SavedRange &saved) {
  saved.range = range;
  key_range *const ends[] = {&saved.range.start_key, &saved.range.end_key};
  // An end without key parts is open, and its pointer means nothing.
  size_t length = 0;
  for (const key_range *end : ends) length += end->keypart_map ? end->length : 0;
  saved.keys.resize(length);
  uchar *copy = saved.keys.data();
  for (key_range *end : ends) {
    if (!end->keypart_map || !end->length) continue;
    memcpy(copy, end->key, end->length);
    end->key = copy;
    copy += end->length;
  }
}

/** Mirrors the cases of handler::multi_range_read_info_const(). */
bool RangeLookahead::reads_pages(const KEY_MULTI_RANGE &range) const {
  if (m_source != kIndexDives || (range.range_flag & NULL_RANGE)) return true;
  if (range.range_flag & UNIQUE_RANGE) return false;
  return m_dives_into_equalities || !(range.range_flag & EQ_RANGE);
}

/** @param range  the current one, as a list need not fill in every member */
void RangeLookahead::take_early(KeyQueue &queue, KEY_MULTI_RANGE range) {
  for (size_t wanted = queue.wanted(); wanted && !queue.full(); wanted--) {
    m_list_ended = m_next(m_list, &range);
    if (m_list_ended) return;
    const uint64_t tag = m_handed_out + m_early.size();
    m_early.emplace_back();
    save(range, m_early.back());
    if (reads_pages(range))
      queue.push_range(*m_file, m_keyno, range, tag);
    else
      queue.push_nothing(tag);
  }
}

/** @return false at the end of the list */
bool RangeLookahead::next(KEY_MULTI_RANGE &range) {
  const bool was_early = !m_early.empty();
  if (was_early) {
    // Moving a vector leaves its data, and so the key pointers, in place.
    m_current = std::move(m_early.front());
    m_early.pop_front();
    range = m_current.range;
  } else if (m_list_ended || m_next(m_list, &range)) {
    return false;
  }
  const uint64_t tag = m_handed_out++;

  KeyQueue *queue = prefetch_engine->queue(*m_file, m_source);
  if (!queue) return true;
  queue->reach(tag);
  // A queue that was emptied meanwhile waits for m_early to drain, which bounds both.
  if (!m_list_ended && queue->size() == m_early.size() && queue->wanted()) {
    if (!was_early) {
      save(range, m_current);
      range = m_current.range;
    }
    take_early(*queue, range);
  }
  queue->request();
  return true;
}

}  // namespace outrider
