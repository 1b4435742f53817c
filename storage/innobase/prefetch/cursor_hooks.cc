// SPDX-License-Identifier: GPL-2.0-only
#include "cursor_hooks.h"

#include "btr0pcur.h"
#include "row0mysql.h"
#include "trx0trx.h"

#include "lookahead/engine.h"
#include "lookahead/range_lookahead.h"
#include "shared.h"
#include "streams.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

Streams *CursorHooks::create_streams(const row_prebuilt_t &prebuilt) {
  m_misses_seen = misses;
  const unsigned most_pages = configured_pages(current_thd);
  if (most_pages && !prebuilt.table->is_temporary()) m_streams = new Streams(most_pages);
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
  if (!statement_has_missed) return;
  forget_misses();
  if (!statement_has_missed) traffic::on_statement_end();
}

RangeLookahead &CursorHooks::ranges() {
  if (!m_ranges) m_ranges = new RangeLookahead();
  return *m_ranges;
}

void CursorHooks::restart_streams(const row_prebuilt_t &prebuilt) {
  m_streams->on_search(*prebuilt.search_tuple);
}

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
  m_streams->set_range(forward, std::move(end));
  return m_streams;
}

void CursorHooks::cross(row_prebuilt_t &prebuilt, bool forward, ulint match_mode) {
  // Most ranges end within three leaves, where a quick disk beats a look at the node
  // pages.
  if (!m_streams && m_cold_crossings < 2 && !traffic::disk_is_slow()) {
    m_cold_crossings++;
    return;
  }
  if (Streams *streams = streams_for_scan(prebuilt, forward, match_mode))
    streams->before_crossing(*prebuilt.index, btr_pcur_get_page(prebuilt.pcur));
}

void CursorHooks::visit(row_prebuilt_t &prebuilt, bool forward, ulint match_mode,
                        bool reads_row) {
  // A covering index goes to the rows only for old versions, which are rare.
  const bool needs_rows = reads_row
                              ? prebuilt.need_to_access_clustered || m_server_reads_rows
                              : m_server_reads_rows && !prebuilt.index->is_primary();
  if (!needs_rows && !(m_streams && m_streams->feeds_joins())) return;
  if (Streams *streams = streams_for_scan(prebuilt, forward, match_mode))
    streams->on_record(*prebuilt.index, btr_pcur_get_rec(prebuilt.pcur), needs_rows);
}

}  // namespace prefetch
}  // namespace outrider
