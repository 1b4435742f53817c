// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <deque>

#include "key.h"
#include "node_cursor.h"
#include "pacer.h"
#include "policy/pass_rate.h"
#include "statement_memory.h"

namespace outrider {
namespace prefetch {

/** One search that a reader is going to make. */
struct Lookup {
  /** nullptr holds the place of a search that needs no pages from us. */
  dict_index_t *index = nullptr;
  Key first;
  /** Whether the range starts after all records that begin with `first`. */
  bool after_first = false;
  /** Whether the range is just the records that begin with `first`. */
  bool equality = true;
  /** Where any other range ends. */
  Bound last;
  /** Whether the reader goes on from a secondary index to the rows. */
  bool reads_rows = false;
  /** Names the lookup when the reader reaches it. */
  uint64_t tag = 0;
};

/** Requests the pages of a queue of coming lookups.

Each lookup passes two stages, in queue order. The leaf stage requests the leaves
of its range. The row stage, for a secondary index, waits until the first of those
has arrived and requests the clustered leaves that its records refer to. A stage
that is blocked by an absent node page scouts on, so that node pages too are read
in parallel. */
class KeyStream {
 public:
  enum Reader {
    /** Makes every lookup, but may stop early. */
    kPlain,
    /** Skips the lookups that a condition rejects. */
    kFiltering,
    /** The optimizer, which estimates every range, with either estimator. */
    kEstimatingFromLeaves,
    kEstimatingFromNodes
  };

  KeyStream(size_t most_pages, Reader reader);

  size_t size() const { return m_steps.size(); }
  bool full() const { return size() >= kMostSteps || m_memory.room() < sizeof(Step); }

  /** @return how many lookups to push now; 0 while pages turn out to be cached */
  size_t wanted();
  void push(Lookup lookup);

  /** The reader starts this lookup, having skipped those before it.
  @return false, with nothing changed, if it is not in the queue */
  bool reach(uint64_t tag);

  /** The reader will not make the first `count` lookups. */
  void skip(size_t count);
  void clear() { drop(size()); }

  /** Tells the row stage that the reader fetched a row. */
  void on_row_read() { m_row_rate.observe(0, 1); }

  /** Starts as many reads as the limits allow. */
  void request();

 private:
  enum : size_t {
    kMostSteps = 4096,
    kLongQueue = 64,
    /** Beyond these, the reader's own leaf and row streams take over. */
    kMostLeavesPerRange = 64,
    kMostRowsPerRange = 64
  };

  struct Step {
    explicit Step(Lookup &&lookup) : lookup(std::move(lookup)) {}
    size_t bytes() const {
      return sizeof(Step) + lookup.first.bytes() + lookup.last.key.bytes();
    }
    bool excludes(const rec_t *rec) const;

    Lookup lookup;
    uint32_t first_leaf = FIL_NULL;
    bool first_leaf_requested = false;
    uint16_t leaves_requested = 0;
    uint16_t rows_requested = 0;
    uint16_t rows_seen = 0;
  };

  static NodeCursor::Result seek(NodeCursor &cursor, const Lookup &lookup);
  size_t leaves_to_request(const Step &step) const;
  void drop(size_t count);
  void pop_front();
  void request_again();
  void run_leaf_stage();
  void run_row_stage();
  void scout(size_t most);
  /** Each returns false if the step must be tried again later. */
  bool request_leaves(Step &step, size_t &room);
  bool request_rows(Step &step, size_t &room);
  Pacer::Outcome request_leaf(Pacer &pacer, const dict_index_t &index, uint32_t page_no,
                              size_t &room);

  const Reader m_reader;
  Pacer m_leaves;
  Pacer m_rows;
  Interest m_interest;
  PassRate m_lookup_rate;
  PassRate m_row_rate;
  std::deque<Step> m_steps;
  size_t m_bytes = 0;
  bool m_was_long = false;
  StatementMemory m_memory;
  /** How many steps are past each stage; m_rows_done <= m_leaves_done. */
  size_t m_rows_done = 0;
  size_t m_leaves_done = 0;
  size_t m_scouted = 0;
  /** Neighbouring keys often share a leaf, which then says nothing new. */
  page_id_t m_last_page{~0ULL};
};

}  // namespace prefetch
}  // namespace outrider
