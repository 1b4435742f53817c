// SPDX-License-Identifier: GPL-2.0-only
/* Where a row lies, and the order of an index, were decided by MySQL's code: its
collations, its hash and its functions. This reads a table to see whether ours decides the
same. */
#pragma once

#include <string>
#include <vector>

struct TABLE;

namespace outrider {
namespace mysql5 {

struct Layout {
  /** Why the table has to be rebuilt, or nothing. */
  std::string fault;
  /** Whether a rebuild would fail, because a row fits no partition. */
  bool has_homeless_row = false;
};

/** @param has_myisam_indexes false on a shadow, where they are then taken to be wrong */
Layout verify_layout(TABLE *table, bool has_myisam_indexes);

/** Whether a row fits no partition. For a table that is copied in any case. */
bool has_homeless_row(TABLE *table);

struct Index {
  /** Quoted, and the parts as expressions. */
  std::string name;
  std::vector<std::string> parts;
  bool is_unique, has_virtual_part, has_doubtful_collation;
  /** A long hash that could be a B-tree. */
  bool is_needless_hash;

  /** The parts, separated by commas. */
  std::string part_list() const;
};

/** Leaves out full-text and spatial ones. */
std::vector<Index> indexes_of(TABLE *table);

}  // namespace mysql5
}  // namespace outrider
