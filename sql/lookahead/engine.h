// SPDX-License-Identifier: GPL-2.0-only
/* How the SQL layer tells a storage engine what it is going to read.

This stands beside the handler class rather than in it, which keeps handler.h, and
so nearly every object file, the same as upstream's. */
#pragma once

#include "my_global.h"
#include "my_base.h"

#include <cstdint>
#include <vector>

class Field;
class handler;
class THD;
struct TABLE;

namespace outrider {

class RangeLookahead;
struct Condition;
struct Waits;

/** A handle has a queue for each of these. */
enum KeySource {
  kRangeList,
  kIndexDives,
  kRowPositions,
  kJoinKeys,
  kPartitionKeys,
  kKeySources
};

/** Searches to come, in order. A tag names each, and keys are copied. The handlers
may be other partitions than the queue's. */
class KeyQueue {
 public:
  virtual ~KeyQueue() = default;

  virtual size_t size() const = 0;
  /** @return how many to push now; 0 while their pages turn out to be cached */
  virtual size_t wanted() = 0;
  /** @return whether to stop pushing, for the memory that the keys take */
  virtual bool full() const = 0;

  virtual void push_range(handler &file, unsigned keyno, const KEY_MULTI_RANGE &range,
                          uint64_t tag) = 0;
  /** @param position  as for handler::rnd_pos() */
  virtual void push_row(handler &file, const uchar *position, uint64_t tag) = 0;
  /** Holds the place of a search that will read nothing. */
  virtual void push_nothing(uint64_t tag) = 0;

  /** This search begins. Removes it and those before it, or all if it is unknown. */
  virtual void reach(uint64_t tag) = 0;

  /** Starts reads. */
  virtual void request() = 0;
};

/** How a table's searches follow from the rows of an earlier table in its join. */
struct JoinPlace {
  /** The most parts of a key, with those of the primary key. */
  enum : size_t { kMostParts = 64 };

  /** nullptr if they do not. */
  handler *outer = nullptr;
  unsigned keyno = 0;
  /** The key of the last search, for its constant parts. */
  const uchar *key = nullptr;
  size_t key_length = 0;
  /** The column behind each of the other parts. */
  const Field *sources[kMostParts] = {};
};

/** Every handler passed to it, except to serves(), must be one that it serves. */
class PrefetchEngine {
 public:
  virtual ~PrefetchEngine() = default;

  virtual bool serves(const handler &file) const = 0;
  virtual bool enabled(THD *thd) const = 0;

  /** @return nullptr until the statement has missed a page. Not to be kept. */
  virtual KeyQueue *queue(handler &file, KeySource source) = 0;

  /** @return an object that lives until the end of the statement */
  virtual RangeLookahead &range_lookahead(handler &file) = 0;

  /** The next search starts a backward scan that ends here. The key must stay valid
  while the index is open. */
  virtual void set_low_end(handler &file, const key_range &end) = 0;

  /** While the index is open, the row of each record will be read by position. */
  virtual void expect_row_reads(handler &file) = 0;

  /** A loose index scan is about to skip the records that begin with this key. */
  virtual void before_next_group(handler &file, const uchar *key, size_t length) = 0;

  /** Those of the running statement. */
  virtual Waits &waits(handler &file) = 0;

  /** A table can be placed in its join once it has been searched, and a page was missed.
  The next four functions are only for a table that is not kTooEarly. */
  enum JoinState { kTooEarly, kUnplaced, kPlaced };
  virtual JoinState join_state(handler &file) = 0;
  virtual void place(handler &file, const JoinPlace &place) = 0;
  /** What a row must pass to be joined with the next table. */
  virtual void set_condition(handler &file, const Condition &condition) = 0;
  /** @return the table from whose rows its searches are foreseen, or nullptr */
  virtual const TABLE *feeder_of(handler &file) = 0;
  /** The earlier tables have their current rows, for which this one is searched. */
  virtual void before_join_search(handler &file) = 0;

  /** The insert with this tag begins.
  @param queued  gets how many later ones have been pushed
  @return how many more to push now */
  virtual size_t before_insert(handler &file, uint64_t tag, size_t &queued) = 0;
  /** @param fields  those whose values are known; they are copied */
  virtual void push_insert(handler &file, const std::vector<const Field *> &fields,
                           bool is_upsert, uint64_t tag) = 0;
  virtual void request_inserts(handler &file) = 0;
};

/** Set by InnoDB while it is loaded. */
extern PrefetchEngine *prefetch_engine;

/** Set by the engine when this thread waits for a page. Spares cached rows their hooks.
 */
extern __thread bool statement_has_missed;

/** The engine calls this when a statement is done with a table. */
void forget_misses();

inline bool takes_hints(const handler &file) {
  return prefetch_engine && prefetch_engine->serves(file);
}

}  // namespace outrider
