// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "my_global.h"
#include "my_base.h"

#include <memory>

struct st_join_table;

namespace outrider {

/** Lets range analysis correct a table's stale row count, for this statement only.

The optimizer caps every estimate at that count and prices a table scan by it. A true
estimate beside a stale count would make the scan look cheap, so the engine raises
handler::stats.records only while one of these is there to take the news. */
class RowCountCorrection {
 public:
  explicit RowCountCorrection(st_join_table &tab);
  RowCountCorrection(const RowCountCorrection &) = delete;
  RowCountCorrection &operator=(const RowCountCorrection &) = delete;
  ~RowCountCorrection();

  static bool is_expected() { return s_expected; }

  /** Ends the wait for a correction.
  @param rows_in_ranges what the first analysis found, which a correction forgets
  @return whether there was one, so that the ranges must be analyzed again */
  bool apply(ha_rows *rows_in_ranges);

 private:
  class RepeatedWarnings;

  ha_rows engine_rows() const;

  static __thread bool s_expected;

  st_join_table &m_tab;
  const ha_rows m_rows_before;
  const bool m_was_expected;
  std::unique_ptr<RepeatedWarnings> m_silencer;
};

}  // namespace outrider
