// SPDX-License-Identifier: GPL-2.0-only
#include "partitions.h"

#include "opt_range.h"
#include "sql_select.h"

#include "announce.h"
#include "commit_wait.h"
#include "hints.h"
#include "coming_rows.h"
#include "upstream_server.h"

namespace outrider {

PrefetchEngine *prefetch_engine;
CommitObserver *commit_observer;
__thread bool statement_has_missed;

void forget_misses() {
  // A stored function's statements end in the middle of their caller's.
  const THD *thd = current_thd;
  if (thd && !thd->in_sub_stmt) statement_has_missed = false;
}

namespace {

uint64_t tag_of(const uchar *key, size_t length) { return my_crc32c(0, key, length); }

uint64_t tag_of(const QUICK_RANGE &range) { return reinterpret_cast<uintptr_t>(&range); }

bool may_look_ahead(handler &file, unsigned keyno) {
  if (!takes_hints(file)) return false;
  const TABLE &table = *file.get_table();
  // A spatial "range" has no end key.
  return upstream::is_ordered(table.key_info[keyno]) &&
         prefetch_engine->enabled(table.in_use);
}

/** Gives a Lifo_buffer's entries by number, in rising order. */
class LifoEntries {
 public:
  explicit LifoEntries(Lifo_buffer &buffer) { m_iterator.init(&buffer); }

  const uchar *at(size_t number) {
    for (; m_read <= number; m_read++)
      if (m_iterator.read()) return nullptr;
    return m_iterator.read_ptr1;
  }

 private:
  Lifo_buffer_iterator m_iterator;
  size_t m_read = 0;
};

/** @param position_at  gives the position so many places after the current one */
template <class PositionAt>
void announce_rows(handler &file, const uchar *current, PositionAt position_at) {
  const Partitions partitions(file);
  handler *first = partitions.first();
  if (!first) return;
  announce(*first, kRowPositions, tag_of(current, file.ref_length),
           [&](KeyQueue &queue, size_t number) {
             const uchar *position = position_at(number);
             if (!position) return false;
             const uint64_t tag = tag_of(position, file.ref_length);
             if (handler *owner = partitions.owner_of(position))
               queue.push_row(*owner, position, tag);
             else
               queue.push_nothing(tag);
             return true;
           });
}

KEY_MULTI_RANGE as_multi_range(const QUICK_RANGE &quick_range) {
  // Upstream's accessors are not marked const.
  auto &source = const_cast<QUICK_RANGE &>(quick_range);
  KEY_MULTI_RANGE range{};
  source.make_min_endpoint(&range.start_key);
  source.make_max_endpoint(&range.end_key);
  range.range_flag = source.flag;
  return range;
}

/** Reaches a protected member without a change to upstream's header. */
struct RangeSelectAccess : QUICK_RANGE_SELECT {
  static handler &file_of(QUICK_SELECT_I &scan) {
    return *(static_cast<QUICK_RANGE_SELECT &>(scan).*&RangeSelectAccess::file);
  }
};

}  // namespace

void look_ahead_in_ranges(handler &file, RANGE_SEQ_IF *&functions, void *&argument,
                          unsigned n_ranges, unsigned mode) {
  if (n_ranges < 2 || !may_look_ahead(file, file.active_index)) return;
  if ((mode & HA_MRR_SINGLE_POINT) &&
      !keys_have_no_side_effects(file.get_table()->reginfo.join_tab))
    return;
  prefetch_engine->range_lookahead(file).wrap(file, file.active_index, kRangeList,
                                              functions, argument);
}

void look_ahead_in_dives(RangeLookahead &lookahead, handler &file, unsigned keyno,
                         RANGE_SEQ_IF *&functions, void *&argument,
                         bool dives_into_equalities) {
  if (may_look_ahead(file, keyno))
    lookahead.wrap(file, keyno, kIndexDives, functions, argument, dives_into_equalities);
}

void before_descending_range(handler &file, const QUICK_RANGE &range,
                             List_iterator<QUICK_RANGE> following) {
  Partitions(file).for_each([&](handler &reader) {
    if (!(range.flag & NO_MIN_RANGE))
      prefetch_engine->set_low_end(reader, as_multi_range(range).start_key);

    List_iterator<QUICK_RANGE> iterator = following;
    size_t taken = 0;
    announce(reader, kRangeList, tag_of(range), [&](KeyQueue &queue, size_t number) {
      const QUICK_RANGE *next = nullptr;
      do {
        if (!(next = iterator++)) return false;
      } while (taken++ < number);
      // The engine requests a range from its low end, which is read last here.
      if (next->flag & EQ_RANGE)
        queue.push_range(reader, file.active_index, as_multi_range(*next), tag_of(*next));
      else
        queue.push_nothing(tag_of(*next));
      return true;
    });
  });
}

void before_sorted_key(handler &file, Lifo_buffer &keys, bool are_pointers,
                       unsigned key_length, key_part_map parts) {
  if (!takes_hints(file)) return;
  LifoEntries entries(keys);
  const auto key_at = [&](size_t number) {
    const uchar *key = entries.at(number);
    if (key && are_pointers) memcpy(&key, entries.at(number), sizeof key);
    return key;
  };
  const uchar *current = key_at(0);
  if (!current) return;
  announce(file, kRangeList, tag_of(current, key_length),
           [&](KeyQueue &queue, size_t number) {
             KEY_MULTI_RANGE range{};
             range.start_key = {key_at(number + 1), key_length, parts, HA_READ_KEY_EXACT};
             range.range_flag = EQ_RANGE;
             if (!range.start_key.key) return false;
             queue.push_range(file, file.active_index, range,
                              tag_of(range.start_key.key, key_length));
             return true;
           });
}

void look_ahead_in_rows(handler &file, const uchar *position, const uchar *following,
                        ptrdiff_t stride, size_t count) {
  announce_rows(file, position, [=](size_t number) {
    return number < count ? following + static_cast<ptrdiff_t>(number) * stride : nullptr;
  });
}

void before_sorted_row(handler &file, Lifo_buffer &positions) {
  LifoEntries entries(positions);
  announce_rows(file, positions.read_ptr1,
                [&](size_t number) { return entries.at(number); });
}

void look_ahead_in_partitions(handler &file, KeySource source, unsigned keyno,
                              unsigned current, unsigned last, const key_range &start,
                              const key_range *end) {
  const Partitions partitions(file);
  handler *first = partitions.first();
  if (!first || current == last || !start.key || !may_look_ahead(*first, keyno)) return;
  KEY_MULTI_RANGE range{};
  range.start_key = start;
  if (end) range.end_key = *end;
  // Without an end, only the first leaf is sure to be read.
  if (!end || !end->keypart_map) range.range_flag = EQ_RANGE;
  const uint64_t key_tag = tag_of(start.key, start.length) << 32;
  unsigned id = current;
  size_t passed = 0;
  announce(*first, source, key_tag | current, [&](KeyQueue &queue, size_t number) {
    for (; passed <= number && id <= last; passed++) id = partitions.next_in_use(id);
    if (id > last) return false;
    queue.push_range(partitions.child(id), keyno, range, key_tag | id);
    return true;
  });
}

void before_partition(handler &file, unsigned current, unsigned last,
                      const key_range &start, const key_range *end) {
  if (statement_has_missed)
    look_ahead_in_partitions(file, kPartitionKeys, file.active_index, current, last,
                             start, end);
}

void before_union(List<QUICK_SELECT_I> &scans) {
  for (QUICK_SELECT_I &scan : scans) {
    // An intersection discards most of what its scans find.
    if (scan.get_type() != QUICK_SELECT_I::QS_TYPE_RANGE) continue;
    Partitions(RangeSelectAccess::file_of(scan)).for_each([](handler &reader) {
      prefetch_engine->expect_row_reads(reader);
    });
  }
}

}  // namespace outrider
