// SPDX-License-Identifier: GPL-2.0-only
#include "estimator.h"

#include "btr0btr.h"
#include "dict0dict.h"
#include "ut0counter.h"

#include "../btree_access/key.h"
#include "../btree_access/tried_page.h"
#include "../btree_access/page_read.h"
#include "show_value.h"
#include "needless_dives.h"
#include "planning/row_count.h"
#include "policy/density.h"
#include "range_survey.h"

namespace outrider {
namespace estimate {

namespace {

enum Event { kEstimate, kFromNodes, kLeafRead, kSkipped, kStaleCount, kEvents };

/** Sharded, as every range query counts. */
ib_counter_t<size_t> events[kEvents];

template <Event event>
size_t total() {
  return events[event];
}

IndexFacts facts_of(const dict_index_t &index, const RangeSurvey &survey) {
  const dict_table_t &table = *index.table;
  const bool compact = table.not_redundant();
  const size_t header = compact
                            ? REC_N_NEW_EXTRA_BYTES + UT_BITS_IN_BYTES(index.n_nullable)
                            : REC_N_OLD_EXTRA_BYTES + index.n_fields;
  size_t smallest = header;
  size_t largest = header;
  for (size_t i = 0; i < index.n_fields; i++) {
    const dict_field_t &field = index.fields[i];
    const size_t longest =
        field.prefix_len ? field.prefix_len : dict_col_get_max_size(field.col);
    largest +=
        field.fixed_len ? field.fixed_len : std::min<size_t>(longest, srv_page_size) + 1;
    // Old records lack the columns that were added instantly.
    if (!field.col->is_nullable() && i < index.n_core_fields) smallest += field.fixed_len;
  }

  IndexFacts facts{};
  // How many records a compressed page holds depends on their contents.
  if (table.stat_initialized() && !table.space->zip_size()) {
    facts.recorded_rows = static_cast<double>(table.stat_n_rows);
    facts.recorded_leaves = static_cast<double>(index.stat_n_leaf_pages);
  }
  facts.seen_leaves = survey.all_leaves();
  facts.seen_leaves_is_exact = survey.all_leaves_is_exact();
  facts.smallest_record = static_cast<double>(smallest);
  facts.largest_record = static_cast<double>(largest);
  facts.page_capacity = static_cast<double>(page_get_free_space_of_empty(compact));
  return facts;
}

/** @return 0 if a page is unreadable, as upstream does */
ha_rows rows_in_short_range(RangeSurvey &survey) {
  std::vector<uint32_t> inner;
  for (const Sample &leaf : survey.inner_candidates()) inner.push_back(leaf.page_no);
  std::vector<uint32_t> wanted{survey.first_leaf()};
  if (!inner.empty()) {
    wanted.push_back(inner[inner.size() / 2]);
    inner.erase(inner.begin() + static_cast<ptrdiff_t>(inner.size() / 2));
  }
  if (survey.last_leaf() != survey.first_leaf()) wanted.push_back(survey.last_leaf());

  std::vector<RangeSurvey::Leaf> leaves;
  if (!survey.read_leaves(wanted, leaves)) return 0;
  ha_rows rows = leaves.back().before_end;
  for (size_t i = 0; i + 1 < leaves.size(); i++) rows += leaves[i].records;
  rows -= std::min<ha_rows>(rows, leaves.front().before_start);
  if (inner.empty()) return rows;

  const auto middle = static_cast<double>(leaves[1].records);
  double typical_records = 0;
  double typical_leaves = 0;
  bool uneven = false;
  for (const RangeSurvey::Leaf &leaf : leaves) {
    const auto records = static_cast<double>(leaf.records);
    if (leaf.is_outermost && records < middle) continue;
    uneven = uneven || differ_widely(records, middle);
    typical_records += records;
    typical_leaves++;
  }
  if (!uneven)
    return rows + static_cast<ha_rows>(static_cast<double>(inner.size()) *
                                       typical_records / typical_leaves);

  // Any guess could now be wrong many times over, where upstream is exact.
  leaves.clear();
  if (!survey.read_leaves(inner, leaves)) return 0;
  for (const RangeSurvey::Leaf &leaf : leaves) rows += leaf.records;
  return rows;
}

ha_rows rows_in_long_range(const dict_index_t &index, RangeSurvey &survey,
                           ha_rows &handler_rows) {
  // The two end leaves count half each.
  const double spanned = survey.inner_leaves() + 1;
  ha_rows table_rows =
      std::max<ha_rows>(dict_table_get_n_rows(index.table), handler_rows);
  double density = trusted_density(facts_of(index, survey));
  if (density > 0)
    return calibrated(spanned * density, upstream::largest_estimate(table_rows));

  const std::vector<Sample> samples = choose_samples(survey.inner_candidates());
  std::vector<uint32_t> wanted;
  wanted.reserve(samples.size());
  for (const Sample &sample : samples) wanted.push_back(sample.page_no);
  std::vector<RangeSurvey::Leaf> leaves;
  if (!survey.read_leaves(wanted, leaves, RangeSurvey::kCountLive)) return 0;

  // Delete-marked records count, as they do upstream: a scan has to pass them.
  double live_density = 0;
  for (size_t i = 0; i < samples.size(); i++) {
    const double share = samples[i].weight / survey.inner_leaves();
    density += share * static_cast<double>(leaves[i].records);
    live_density += share * static_cast<double>(leaves[i].live_records);
  }
  if (RowCountCorrection::is_expected() &&
      disproves_row_count(spanned * live_density, table_rows)) {
    events[kStaleCount].inc();
    table_rows = handler_rows =
        static_cast<ha_rows>(std::max(spanned, survey.all_leaves()) * live_density);
  }
  return calibrated(spanned * density, upstream::largest_estimate(table_rows));
}

}  // namespace

ha_rows rows_in_range(THD *thd, dict_index_t &index, btr_pos_t &start, btr_pos_t &end,
                      ha_rows &table_rows) {
  events[kEstimate].inc();
  const ha_rows exact = upstream::estimate_rows(index, start, end, uses_nodes(thd));
  if (exact != HA_POS_ERROR) return exact;
  {
    RangeSurvey survey(index, start, end);
    if (survey.descend()) {
      events[kFromNodes].inc();
      start.page_id = page_id_t{index.table->space_id, survey.first_leaf()};
      end.page_id = page_id_t{index.table->space_id, survey.last_leaf()};
      return survey.inner_leaves() + 2 <= kMostCountedLeaves
                 ? rows_in_short_range(survey)
                 : rows_in_long_range(index, survey, table_rows);
    }
  }
  return upstream::estimate_rows(index, start, end, false);
}

bool request_three_leaves(const dict_index_t &index, const rec_t *first,
                          const rec_t *last) {
  if (index.table->is_temporary() || !disk_is_slow()) return true;
  const rec_t *middle = adjacent_user_record(first, true);
  if (!middle) middle = adjacent_user_record(last, false);
  if (!middle || !page_rec_is_user_rec(last)) return false;
  Offsets offsets;
  for (const rec_t *pointer : {middle, last}) {
    const uint32_t page_no =
        btr_node_ptr_get_child_page_no(pointer, offsets.of(pointer, index));
    request_page(index, page_no);
  }
  return true;
}

bool skips_dive(THD *thd, const TABLE &table, unsigned keyno) {
  const bool skips =
      dives_are_needless(table, keyno) && uses_nodes(thd) && may_skip_dives(thd);
  if (skips) events[kSkipped].inc();
  return skips;
}

void count_page(const buf_block_t *block) {
  if (block && page_is_leaf(block->page.frame)) events[kLeafRead].inc();
}

st_mysql_show_var status_variables[] = {
    show_value<total<kSkipped>>("dives_skipped"),
    show_value<total<kLeafRead>>("estimate_leaves_read"),
    show_value<total<kEstimate>>("estimates"),
    show_value<total<kFromNodes>>("estimates_from_nodes"),
    show_value<total<kStaleCount>>("row_counts_corrected"),
    {nullptr, nullptr, SHOW_UNDEF}};

}  // namespace estimate
}  // namespace outrider
