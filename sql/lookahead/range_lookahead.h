// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <list>
#include <vector>

#include "engine.h"

struct st_range_seq_if;

namespace outrider {

/** Stands between a multi-range read and its list of ranges.

While the data is cached it passes each range through. After a miss it takes ranges
from the list early, announces them to the engine, and hands them out in order. The
list cannot be read twice, as its position lives in its owner. */
class RangeLookahead {
 public:
  /** Makes `functions` and `argument` refer to this object instead of the list.
  @param dives_into_equalities  for kIndexDives: false if statistics are used instead */
  void wrap(handler &file, unsigned keyno, KeySource source, st_range_seq_if *&functions,
            void *&argument, bool dives_into_equalities = true);

 private:
  /** With copies of the keys, as a list may build each in the same buffer. */
  struct SavedRange {
    KEY_MULTI_RANGE range;
    std::vector<uchar> keys;
  };

  static st_range_seq_if &functions_like(const st_range_seq_if &original);
  bool next(KEY_MULTI_RANGE &range);
  void take_early(KeyQueue &queue, KEY_MULTI_RANGE range);
  bool reads_pages(const KEY_MULTI_RANGE &range) const;
  static void save(const KEY_MULTI_RANGE &range, SavedRange &saved);

  handler *m_file = nullptr;
  unsigned m_keyno = 0;
  KeySource m_source = kRangeList;
  bool m_dives_into_equalities = true;

  /** The wrapped list. */
  void *(*m_init)(void *, uint, uint) = nullptr;
  bool (*m_next)(void *, KEY_MULTI_RANGE *) = nullptr;
  bool (*m_skip_record)(void *, range_id_t, uchar *) = nullptr;
  bool (*m_skip_index_tuple)(void *, range_id_t) = nullptr;
  void *m_argument = nullptr;
  void *m_list = nullptr;
  bool m_list_ended = false;

  /** Bounded by the engine's queue, which has an entry for each. */
  std::list<SavedRange> m_early;
  /** The handler points into its keys until it asks for the next range. */
  SavedRange m_current;
  /** Ranges handed out, which is the tag of the next one. */
  uint64_t m_handed_out = 0;
};

}  // namespace outrider
