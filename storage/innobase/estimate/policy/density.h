// SPDX-License-Identifier: GPL-2.0-only
// From leaves to rows.
#pragma once

#include <algorithm>
#include <cstdint>

namespace outrider {
namespace estimate {

/** What is known of an index without reading a leaf. */
struct IndexFacts {
  /** From the statistics; 0 if there are none. */
  double recorded_rows;
  double recorded_leaves;
  /** From the node pages; exact when the root is the only one. */
  double seen_leaves;
  bool seen_leaves_is_exact;
  /** From the definition, in bytes. */
  double smallest_record;
  double largest_record;
  double page_capacity;
};

/** The statistics' rows per leaf, if every part of the index must be near it.

That takes records of nearly one size. InnoDB keeps a leaf at least half full, so a
lower average means a stale count or many delete-marked records, and a higher one
than fits is stale too.
@return 0 if leaves must be sampled */
inline double trusted_density(const IndexFacts &facts) {
  if (facts.largest_record > 1.5 * facts.smallest_record) return 0;
  const double leaves =
      facts.seen_leaves_is_exact ? facts.seen_leaves : facts.recorded_leaves;
  if (leaves < 1 || leaves > 2 * facts.seen_leaves || facts.seen_leaves > 2 * leaves)
    return 0;
  const double density = facts.recorded_rows / leaves;
  const double fewest = 0.48 * facts.page_capacity / facts.largest_record;
  const double most = facts.page_capacity / facts.smallest_record;
  // The row count is itself from a sample, so it may overshoot a little.
  return density >= fewest && density <= 1.25 * most ? std::min(density, most) : 0;
}

/** @return whether two leaves differ by more than their fill alone explains */
inline bool differ_widely(double records, double other) {
  return std::max(records, other) > 2.2 * std::min(records, other);
}

/** Upstream doubles a count that is not exact and caps it. Its cost model is tuned to
that, so plans stay only if we do the same. */
inline uint64_t calibrated(double rows, uint64_t cap) {
  return 2 * rows < static_cast<double>(cap) ? static_cast<uint64_t>(2 * rows) : cap;
}

/** @return whether one range has so many live rows that the table's count is wrong */
inline bool disproves_row_count(double live_rows_in_range, uint64_t table_rows) {
  return live_rows_in_range > 2 * static_cast<double>(table_rows);
}

}  // namespace estimate
}  // namespace outrider
