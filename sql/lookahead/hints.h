// SPDX-License-Identifier: GPL-2.0-only
/* What the hooks in the SQL layer call. Each takes a handler of any engine, and
changes nothing but which pages are in the buffer pool. */
#pragma once

#include "engine.h"
#include "range_lookahead.h"

class Lifo_buffer;
class QUICK_RANGE;
class QUICK_SELECT_I;
struct st_join_table;
template <class T>
class List;
template <class T>
class List_iterator;

namespace outrider {

/** A multi-range read is about to take its ranges one at a time. */
void look_ahead_in_ranges(handler &file, st_range_seq_if *&functions, void *&argument,
                          unsigned n_ranges, unsigned mode);

/** The optimizer is about to estimate each range. `lookahead` must outlive that. */
void look_ahead_in_dives(RangeLookahead &lookahead, handler &file, unsigned keyno,
                         st_range_seq_if *&functions, void *&argument,
                         bool dives_into_equalities);

/** A range is about to be read backward, and `following` after it. */
void before_descending_range(handler &file, const QUICK_RANGE &range,
                             List_iterator<QUICK_RANGE> following);

/** Disk-Sweep MRR is about to search for the first of its sorted keys. */
void before_sorted_key(handler &file, Lifo_buffer &keys, bool are_pointers,
                       unsigned key_length, key_part_map parts);

void look_ahead_in_rows(handler &file, const uchar *position, const uchar *following,
                        ptrdiff_t stride, size_t count);

/** The row at `position` is about to be read, and then those at `count` positions
that begin at `following` and are `stride` bytes apart. */
inline void before_row(handler &file, const uchar *position, const uchar *following,
                       ptrdiff_t stride, size_t count) {
  if (statement_has_missed) look_ahead_in_rows(file, position, following, stride, count);
}

/** The same, for Disk-Sweep MRR's buffer, from which a position was just taken. */
void before_sorted_row(handler &file, Lifo_buffer &positions);

/** An index merge is about to read the row of each record that these scans find. */
void before_union(List<QUICK_SELECT_I> &scans);

void look_ahead_in_partitions(handler &file, KeySource source, unsigned keyno,
                              unsigned current, unsigned last, const key_range &start,
                              const key_range *end);

/** One partition is about to be searched, and then those in use up to `last`. */
void before_partition(handler &file, unsigned current, unsigned last,
                      const key_range &start, const key_range *end);

/** The same, for the optimizer's estimate of a list that begins with this range. */
inline void before_partition_dive(handler &file, unsigned keyno, unsigned current,
                                  unsigned last, const KEY_MULTI_RANGE &range) {
  if (statement_has_missed)
    look_ahead_in_partitions(file, kIndexDives, keyno, current, last, range.start_key,
                             &range.end_key);
}

/** A loose index scan is about to skip the records that begin with this key. */
inline void before_next_group(handler &file, const uchar *key, size_t length) {
  if (statement_has_missed && takes_hints(file))
    prefetch_engine->before_next_group(file, key, length);
}

void look_ahead_in_join(st_join_table &inner);

/** A nested-loop join or a subquery is about to search a table. */
inline void before_join_lookup(st_join_table &inner) {
  if (statement_has_missed) look_ahead_in_join(inner);
}

}  // namespace outrider
