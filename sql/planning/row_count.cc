// SPDX-License-Identifier: GPL-2.0-only
#include "lookahead/partitions.h"

#include "sql_select.h"

#include "row_count.h"
#include "upstream_server.h"

namespace outrider {

__thread bool RowCountCorrection::s_expected;

/** The second analysis raises the notes and warnings of the first once more. */
class RowCountCorrection::RepeatedWarnings final : public Internal_error_handler {
 public:
  bool handle_condition(THD *, uint, const char *,
                        Sql_condition::enum_warning_level *level, const char *,
                        Sql_condition **) override {
    return *level != Sql_condition::WARN_LEVEL_ERROR;
  }
};

RowCountCorrection::~RowCountCorrection() {
  s_expected = m_was_expected;
  if (m_silencer) m_tab.table->in_use->pop_internal_handler();
}

RowCountCorrection::RowCountCorrection(JOIN_TAB &tab)
    : m_tab(tab), m_rows_before(engine_rows()), m_was_expected(s_expected) {
  s_expected = true;
}

ha_rows RowCountCorrection::engine_rows() const {
  ha_rows rows = 0;
  Partitions(*m_tab.table->file).for_each([&](handler &file) {
    rows += file.stats.records;
  });
  return rows;
}

bool RowCountCorrection::apply(ha_rows *rows_in_ranges) {
  s_expected = false;
  const ha_rows rows = engine_rows();
  if (rows <= m_rows_before) return false;
  // On 11.8, an analysis that finds no range worth reading leaves the last count there.
  *rows_in_ranges = HA_POS_ERROR;
  TABLE &table = *m_tab.table;
  table.file->stats.records = rows;
  set_if_bigger(table.used_stat_records, rows);
  table.opt_range_condition_rows = table.used_stat_records;
  upstream::price_scan_again(m_tab);
  m_silencer.reset(new RepeatedWarnings());
  table.in_use->push_internal_handler(m_silencer.get());
  return true;
}

}  // namespace outrider
