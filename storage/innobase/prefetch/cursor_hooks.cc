// SPDX-License-Identifier: GPL-2.0-only
#include "cursor_hooks.h"

#include "btr0pcur.h"
#include "row0mysql.h"
#include "row0sel.h"
#include "trx0trx.h"

#include "lookahead/engine.h"
#include "lookahead/range_lookahead.h"
#include "shared.h"
#include "streams.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

Streams *CursorHooks::create_streams(row_prebuilt_t &prebuilt) {
  m_misses_seen = misses;
  if (configured_pages(current_thd) && !prebuilt.table->is_temporary())
    m_streams = new Streams(prebuilt);
  return m_streams;
}

void CursorHooks::free_streams() {
  delete m_streams;
  m_streams = nullptr;
}

void CursorHooks::on_statement_end() {
  on_unlock();
  on_index_end();
  delete m_ranges;
  m_ranges = nullptr;
  waits = Waits();
  if (!statement_has_missed) return;
  forget_misses();
  if (!statement_has_missed) traffic::on_statement_end();
}

RangeLookahead &CursorHooks::ranges() {
  if (!m_ranges) m_ranges = new RangeLookahead();
  return *m_ranges;
}

void CursorHooks::restart_streams() { m_streams->on_search(); }

/** @return the streams, knowing where the cursor's range ends */
Streams *CursorHooks::streams_for_scan(row_prebuilt_t &prebuilt, bool forward,
                                       ulint match_mode) {
  dict_index_t &index = *prebuilt.index;
  // A full-text search moves the cursor without on_search().
  if (prebuilt.in_fts_query || !streams(prebuilt) || !is_prefetchable(index))
    return nullptr;
  if (m_streams->knows_range(forward)) return m_streams;

  Bound end;
  const key_range *range = forward ? m_high_end : &m_low_end;
  // Going backward, it is the server that notices the end of the equal keys.
  if (match_mode || (!forward && m_opened_on_prefix)) {
    end.key = Key(*prebuilt.search_tuple);
  } else if (range) {
    end.key = Key::from_server(index, range->key, range->length);
    end.inclusive = range->flag != (forward ? HA_READ_BEFORE_KEY : HA_READ_AFTER_KEY);
  }
  m_streams->set_range(forward, std::move(end), forward && match_mode == ROW_SEL_EXACT);
  return m_streams;
}

void CursorHooks::cross(row_prebuilt_t &prebuilt, bool forward, ulint match_mode) {
  // Most ranges end within three leaves, where a quick disk beats a look at the node
  // pages.
  if (!m_streams && m_cold_crossings < 2 && !disk_is_slow()) {
    m_cold_crossings++;
    return;
  }
  if (Streams *streams = streams_for_scan(prebuilt, forward, match_mode))
    streams->before_crossing(btr_pcur_get_page(prebuilt.pcur));
}

void CursorHooks::visit(row_prebuilt_t &prebuilt, bool forward, ulint match_mode,
                        bool reads_row) {
  if (!(reads_row || m_habits || m_streams->has_access()) || !streams(prebuilt)) return;
  Access &access = m_streams->access();
  if (reads_row && prebuilt.select_lock_type == LOCK_NONE) access.expect_version_checks();
  if (m_habits & kServerReadsRows) access.expect_row_reads();
  if (m_habits & kReadsOffPage) m_streams->expect_off_page_reads();
  if (m_habits & kChangesRows) m_streams->expect_changes(m_changed_indexes);
  if (access.is_active() && streams_for_scan(prebuilt, forward, match_mode))
    m_streams->on_record(btr_pcur_get_rec(prebuilt.pcur));
}

}  // namespace prefetch
}  // namespace outrider
