// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "univ.i"
#include "my_base.h"
#include "rem0types.h"

#include "lookahead/waits.h"
#include "misses.h"

struct row_prebuilt_t;

namespace outrider {
class RangeLookahead;

namespace prefetch {

class Streams;

/** What a handle's last changes have found. It outlives the statement. */
struct WriteHistory {
  /** For so many more rows, the leaves of their entries are looked for early. */
  uint8_t cold_rows;
  /** Whether the last insert got no further than the primary key. */
  bool ended_early;
};

/** What the prefetcher keeps in a table handle, and what InnoDB's cursor tells it.

Until the statement misses a page, every hook is a comparison or two and nothing is
allocated. It lives in zero-filled memory, with no constructor or destructor. */
class CursorHooks {
 public:
  /** The cursor is about to be positioned.
  @param end         the handler's end of range, for a forward scan
  @param match_mode  as for row_search_mvcc() */
  void on_search(const key_range *end, ulint match_mode) {
    start_watching();
    m_high_end = end;
    m_low_end = m_next_low_end;
    m_next_low_end.length = 0;
    m_opened_on_prefix = match_mode != 0;
    m_cold_crossings = 0;
    m_has_searched = true;
    if (UNIV_LIKELY_NULL(m_streams)) restart_streams();
  }

  /** The cursor, latching its leaf, is about to move to the next or previous one. */
  void before_crossing(row_prebuilt_t &prebuilt, bool forward, ulint match_mode) {
    if (UNIV_UNLIKELY(may_be_cold())) cross(prebuilt, forward, match_mode);
  }

  /** The cursor, latching its leaf, is on a record that passed the pushed conditions.
  The caller is too large for the compiler to inline into by choice.
  @param reads_row  whether it goes on to the clustered index */
  __attribute__((always_inline)) void on_record(row_prebuilt_t &prebuilt, bool forward,
                                                ulint match_mode, bool reads_row) {
    if (UNIV_UNLIKELY((reads_row || m_habits || m_streams) && may_be_cold()))
      visit(prebuilt, forward, match_mode, reads_row);
  }

  /** The next search starts a backward scan that ends here. */
  void set_low_end(const key_range &end) { m_next_low_end = end; }

  /** The server will read the row of each index record that it gets. */
  void expect_row_reads() { m_habits |= kServerReadsRows; }

  /** The cursor is reading an old version of a row, or a value from outside its page. */
  void on_off_page_read() { m_habits |= kReadsOffPage; }

  /** A row's entries in these secondary indexes are changing, and some page was absent.
   */
  void on_row_changed(uint64_t indexes) {
    if (m_changed_indexes) m_habits |= kChangesRows;
    m_changed_indexes |= indexes;
  }
  uint64_t changed_indexes() const { return m_changed_indexes; }

  /** Whether the cursor has been used in this statement. */
  bool has_searched() const { return m_has_searched; }

  /** Forgets the keys, which belong to the server's plan. */
  void on_index_end() {
    m_high_end = nullptr;
    m_low_end.length = m_next_low_end.length = 0;
    m_habits &= ~kServerReadsRows;
  }

  /** Returns the budget and the memory. The cursor may be used again (HANDLER). */
  void on_unlock() {
    m_watching = m_has_searched = false;
    m_habits = 0;
    m_changed_indexes = 0;
    // The search key was in the statement's memory.
    m_opened_on_prefix = false;
    if (UNIV_LIKELY_NULL(m_streams)) free_streams();
  }

  void on_statement_end();

  /** @return nullptr until the statement has missed a page, or if prefetch is off */
  Streams *streams(row_prebuilt_t &prebuilt) {
    start_watching();
    return m_streams || !may_be_cold() ? m_streams : create_streams(prebuilt);
  }

  RangeLookahead &ranges();

  WriteHistory writes;
  /** This statement's, if it keeps statistics. */
  Waits waits;

 private:
  /** What the reader does for a row, beside fetching it. */
  enum Habit : uint8_t { kServerReadsRows = 1, kReadsOffPage = 2, kChangesRows = 4 };

  void start_watching() {
    if (!m_watching) m_misses_seen = misses;
    m_watching = true;
  }
  __attribute__((always_inline)) bool may_be_cold() const {
    return m_streams || m_misses_seen != misses;
  }

  Streams *create_streams(row_prebuilt_t &prebuilt);
  Streams *streams_for_scan(row_prebuilt_t &prebuilt, bool forward, ulint match_mode);
  void restart_streams();
  void free_streams();
  void cross(row_prebuilt_t &prebuilt, bool forward, ulint match_mode);
  void visit(row_prebuilt_t &prebuilt, bool forward, ulint match_mode, bool reads_row);

  Streams *m_streams;
  uint64_t m_misses_seen;
  uint64_t m_changed_indexes;
  RangeLookahead *m_ranges;
  const key_range *m_high_end;
  /** A length of 0 is no bound. */
  key_range m_low_end;
  key_range m_next_low_end;
  uint8_t m_cold_crossings;
  bool m_watching;
  bool m_opened_on_prefix;
  bool m_has_searched;
  uint8_t m_habits;
};

}  // namespace prefetch
}  // namespace outrider
