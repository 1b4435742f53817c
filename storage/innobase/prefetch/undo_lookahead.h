// SPDX-License-Identifier: GPL-2.0-only
// Look-ahead for the two kinds of work that follow an undo log.
#pragma once

#include <memory>

#include "univ.i"
#include "buf0types.h"

#include "lookahead/waits.h"
#include "misses.h"

struct purge_node_t;
struct trx_rseg_t;
struct trx_t;

namespace outrider {
namespace prefetch {

/** Lives while a worker purges its batch, whose tables are open and whose undo pages are
fixed. It allocates nothing before the worker has missed a page. */
class PurgeLookahead {
 public:
  explicit PurgeLookahead(purge_node_t &node);
  ~PurgeLookahead();

  /** The worker is about to take the next record from its queue. */
  void before_record() {
    if (misses != m_misses_at_start) look_ahead();
    m_taken++;
  }

 private:
  struct State;
  void look_ahead();

  purge_node_t &m_node;
  const WorkScope m_work{Work::kPurge};
  const uint64_t m_misses_at_start = misses;
  uint64_t m_taken = 0;
  std::unique_ptr<State> m_state;
};

/** Purge, holding the segment's latch, has read the header of a transaction's log. This
requests that of the next one, so that the segments' chains are read side by side. */
void before_older_log(const trx_rseg_t &segment, const byte *log_header);

/** Lives while this thread rolls a transaction back, whose locks keep its tables. */
class RollbackLookahead {
 public:
  explicit RollbackLookahead(trx_t &trx);
  ~RollbackLookahead();

  /** This record, in a fixed page, is about to be undone. The thread holds no latch. */
  static void before_record(const trx_t &trx, const byte *undo_record);

 private:
  struct State;

  trx_t &m_trx;
  const WorkScope m_work{Work::kRollback};
  RollbackLookahead *const m_enclosing;
  const uint64_t m_misses_at_start = misses;
  std::unique_ptr<State> m_state;
};

}  // namespace prefetch
}  // namespace outrider
