// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <vector>

#include "univ.i"
#include "btr0cur.h"
#include "mtr0mtr.h"

#include "../upstream_innodb.h"
#include "policy/sampling.h"

namespace outrider {
namespace estimate {

/** Starts reading a page, if it is absent. The caller has latched its parent. */
void request_page(const dict_index_t &index, uint32_t page_no);

/** Counts the leaves between two keys from the node pages, and reads those few that it
is asked for. On each level it takes the two pages that hold the range's ends and at
most kMostSamples between them, all requested together.

Latching: it holds the index lock and the root, both shared, from start to end. A
split or merge needs one of them exclusively, so the tree's shape stands still and
node pages can be latched in any order. Leaves can have writers, which may hold one
and wait for another; so only one leaf is latched at a time. */
class RangeSurvey {
 public:
  struct Leaf {
    size_t records;
    /** Those that are not delete-marked, with kCountLive. */
    size_t live_records;
    /** For a leaf at an end of the range: the records before that end. */
    size_t before_start;
    size_t before_end;
    /** The first and the last leaf of an index may be nearly empty. */
    bool is_outermost;
  };

  RangeSurvey(dict_index_t &index, const btr_pos_t &start, const btr_pos_t &end);
  RangeSurvey(const RangeSurvey &) = delete;
  RangeSurvey &operator=(const RangeSurvey &) = delete;
  ~RangeSurvey() { m_mtr.commit(); }

  /** @return false if a page is unreadable, or the root has become a leaf */
  bool descend();

  uint32_t first_leaf() const { return m_first_child; }
  uint32_t last_leaf() const { return m_last_child; }
  /** The number of leaves between those two. */
  double inner_leaves() const;
  /** Evenly spread ones; all of them for a short range. */
  std::vector<Sample> inner_candidates() const;

  /** The number of leaves in the whole index. */
  double all_leaves() const { return m_all_children; }
  bool all_leaves_is_exact() const { return m_root_level == 1; }

  enum Effort { kHeadersOnly, kCountLive };

  /** @return false if one is unreadable */
  bool read_leaves(const std::vector<uint32_t> &page_numbers, std::vector<Leaf> &leaves,
                   Effort effort = kHeadersOnly);

 private:
  /** A run of node pointers that lie wholly inside the range. */
  struct Run {
    const rec_t *first;
    size_t count;
    double weight;
  };

  struct Node {
    buf_block_t *block;
    double weight;
  };

  void request_together(const std::vector<uint32_t> &page_numbers) const;
  buf_block_t *latch(uint32_t page_no, uint32_t level);
  const rec_t *search(buf_block_t *block, const btr_pos_t &position, bool is_start) const;
  size_t records_before(buf_block_t *leaf, const btr_pos_t &position,
                        bool is_start) const;
  bool survey_level(const std::vector<Node> &nodes);
  uint32_t child_of(const rec_t *pointer) const;
  unsigned key_span_bits(const rec_t *pointer) const;

  dict_index_t &m_index;
  const btr_pos_t &m_start;
  const btr_pos_t &m_end;
  upstream::MiniTransaction m_mtr;
  uint32_t m_root_level = 0;

  /** These describe the level below the one last surveyed. */
  uint32_t m_first_child = FIL_NULL;
  uint32_t m_last_child = FIL_NULL;
  std::vector<Run> m_inner;
  double m_all_children = 1;
};

}  // namespace estimate
}  // namespace outrider
