// SPDX-License-Identifier: GPL-2.0-only
#include "range_survey.h"

#include <my_bit.h>

#include "btr0btr.h"
#include "page0cur.h"

#include "../btree_access/key.h"
#include "../btree_access/tried_page.h"
#include "../btree_access/page_read.h"
#include "estimator.h"

namespace outrider {
namespace estimate {

namespace {

/** Bounds the time and memory that choosing samples takes. */
constexpr size_t kMostCandidates = 256;

/** @return the record's place in its page, from 1; the infimum has 0 */
size_t place_of(const rec_t *rec) {
  // A damaged page gives ULINT_UNDEFINED.
  return std::min<size_t>(page_rec_get_n_recs_before(rec),
                          page_get_n_recs(page_align(rec)) + 1);
}

const rec_t *first_record(const page_t *page) {
  return adjacent_user_record(page_get_infimum_rec(page), true);
}

size_t count_live_records(const page_t *leaf) {
  size_t live = 0;
  size_t left = page_get_n_recs(leaf);
  for (const rec_t *rec = first_record(leaf); rec && left;
       rec = adjacent_user_record(rec, true), left--)
    live += !rec_get_deleted_flag(rec, page_is_comp(leaf));
  return live;
}

}  // namespace

void request_page(const dict_index_t &index, uint32_t page_no) {
  if (in_pool(page_of(index, page_no)) ||
      !read_in_background(*index.table->space, page_no))
    return;
  if (ha_handler_stats *statistics = upstream::active_statistics())
    statistics->pages_prefetched++;
}

RangeSurvey::RangeSurvey(dict_index_t &index, const btr_pos_t &start,
                         const btr_pos_t &end)
    : m_index(index), m_start(start), m_end(end) {
  m_mtr.start();
  mtr_s_lock_index(&m_index, &m_mtr);
}

/** The first is left for the caller, who has to wait anyway. */
void RangeSurvey::request_together(const std::vector<uint32_t> &page_numbers) const {
  if (m_index.table->is_temporary()) return;
  for (size_t i = 1; i < page_numbers.size(); i++) request_page(m_index, page_numbers[i]);
}

buf_block_t *RangeSurvey::latch(uint32_t page_no, uint32_t level) {
  buf_block_t *block = upstream::latch_shared(m_index, page_no, level == 0, m_mtr);
  return block && btr_page_get_level(block->page.frame) == level ? block : nullptr;
}

/** @return on a node page the pointer to follow; on a leaf, where a cursor would be */
const rec_t *RangeSurvey::search(buf_block_t *block, const btr_pos_t &position,
                                 bool is_start) const {
  const page_t *page = block->page.frame;
  if (!position.tuple->n_fields)
    return is_start ? first_record(page)
                    : adjacent_user_record(page_get_supremum_rec(page), false);
  page_cur_mode_t mode = position.mode;
  if (!page_is_leaf(page) && mode == PAGE_CUR_GE) mode = PAGE_CUR_L;
  if (!page_is_leaf(page) && mode == PAGE_CUR_G) mode = PAGE_CUR_LE;
  return search_page(*block, m_index, *position.tuple, mode);
}

size_t RangeSurvey::records_before(buf_block_t *leaf, const btr_pos_t &position,
                                   bool is_start) const {
  if (!position.tuple->n_fields) return is_start ? 0 : page_get_n_recs(leaf->page.frame);
  const rec_t *rec = search(leaf, position, is_start);
  const size_t place = rec ? place_of(rec) : 0;
  const bool is_after_border =
      position.mode == PAGE_CUR_GE || position.mode == PAGE_CUR_G;
  return is_after_border && place ? place - 1 : place;
}

uint32_t RangeSurvey::child_of(const rec_t *pointer) const {
  Offsets offsets;
  return btr_node_ptr_get_child_page_no(pointer, offsets.of(pointer, m_index));
}

/** @param nodes  the page with the range's start, the samples, the page with its end */
bool RangeSurvey::survey_level(const std::vector<Node> &nodes) {
  const rec_t *first = search(nodes.front().block, m_start, true);
  const rec_t *last = search(nodes.back().block, m_end, false);
  if (!first || !last || !page_rec_is_user_rec(first) || !page_rec_is_user_rec(last))
    return false;
  const size_t first_place = place_of(first);
  const size_t last_place = place_of(last);
  if (nodes.size() == 1 && first_place > last_place) last = first;
  m_first_child = child_of(first);
  m_last_child = child_of(last);

  m_inner.clear();
  double pointers = 0;
  for (const Node &node : nodes) {
    const page_t *page = node.block->page.frame;
    const bool has_first = &node == &nodes.front();
    const size_t from = has_first ? first_place + 1 : 1;
    const size_t to = &node == &nodes.back() ? last_place : page_get_n_recs(page) + 1U;
    if (from < to)
      m_inner.push_back(
          {has_first ? adjacent_user_record(first, true) : first_record(page), to - from,
           node.weight});
    pointers += page_get_n_recs(page);
  }
  m_all_children *= pointers / static_cast<double>(nodes.size());
  return true;
}

bool RangeSurvey::descend() {
  buf_block_t *root = upstream::latch_shared(m_index, m_index.page, false, m_mtr);
  if (!root) return false;
  m_root_level = btr_page_get_level(root->page.frame);
  std::vector<Node> nodes{{root, 1}};

  for (uint32_t level = m_root_level; level && survey_level(nodes); level--) {
    if (level == 1) return true;
    std::vector<Sample> pages;
    pages.push_back({m_first_child, 1, 0});
    for (const Sample &sample : choose_samples(inner_candidates()))
      pages.push_back(sample);
    if (m_last_child != m_first_child) pages.push_back({m_last_child, 1, 0});

    std::vector<uint32_t> page_numbers;
    page_numbers.reserve(pages.size());
    for (const Sample &page : pages) page_numbers.push_back(page.page_no);
    request_together(page_numbers);
    nodes.clear();
    for (const Sample &page : pages) {
      nodes.push_back({latch(page.page_no, level - 1), page.weight});
      if (!nodes.back().block) return false;
    }
  }
  return false;
}

double RangeSurvey::inner_leaves() const {
  double leaves = 0;
  for (const Run &run : m_inner) leaves += static_cast<double>(run.count) * run.weight;
  return leaves;
}

/** Known only for an integer primary key, where it says something about the rows. */
unsigned RangeSurvey::key_span_bits(const rec_t *pointer) const {
  const dict_field_t &field = m_index.fields[0];
  const bool is_integer = field.col->mtype == DATA_INT || field.col->mtype == DATA_SYS;
  const rec_t *next = adjacent_user_record(pointer, true);
  if (!m_index.is_primary() || !is_integer || !next) return 0;
  // Stored big-endian, with the sign flipped, at the record's origin.
  uint64_t keys[2] = {0, 0};
  for (size_t i = 0; i < field.fixed_len; i++) {
    keys[0] = keys[0] << 8 | pointer[i];
    keys[1] = keys[1] << 8 | next[i];
  }
  const uint64_t span = field.descending ? keys[0] - keys[1] : keys[1] - keys[0];
  return span ? my_bit_log2_uint64(span) + 1 : 0;
}

std::vector<Sample> RangeSurvey::inner_candidates() const {
  size_t pointers = 0;
  for (const Run &run : m_inner) pointers += run.count;
  const size_t stride = pointers / kMostCandidates + 1;

  std::vector<Sample> candidates;
  candidates.reserve(pointers / stride + m_inner.size());
  for (const Run &run : m_inner) {
    const rec_t *pointer = run.first;
    for (size_t i = 0; pointer && i < run.count;
         i++, pointer = adjacent_user_record(pointer, true)) {
      if (i % stride) continue;
      const auto stands_for = static_cast<double>(std::min(stride, run.count - i));
      candidates.push_back(
          {child_of(pointer), stands_for * run.weight, key_span_bits(pointer)});
    }
  }
  return candidates;
}

bool RangeSurvey::read_leaves(const std::vector<uint32_t> &page_numbers,
                              std::vector<Leaf> &leaves, Effort effort) {
  request_together(page_numbers);
  const auto savepoint = m_mtr.get_savepoint();
  for (const uint32_t page_no : page_numbers) {
    buf_block_t *block = latch(page_no, 0);
    if (!block) return false;
    count_page(block);
    const page_t *page = block->page.frame;
    leaves.push_back({page_get_n_recs(page),
                      effort == kCountLive ? count_live_records(page) : 0,
                      page_no == m_first_child ? records_before(block, m_start, true) : 0,
                      page_no == m_last_child ? records_before(block, m_end, false) : 0,
                      !page_has_prev(page) || !page_has_next(page)});
    m_mtr.rollback_to_savepoint(savepoint);
  }
  return true;
}

}  // namespace estimate
}  // namespace outrider
