// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "trx0types.h"

#include "../btree_access/row.h"

namespace outrider {
namespace prefetch {

/** What look-ahead needs of an undo record. Upstream's parsers change their caller's
state, so they cannot be run early. */
class UndoRecord {
 public:
  /** @param rec  in a page that stays fixed in the pool */
  explicit UndoRecord(const byte *rec);

  static bool may_start_at(const page_t *page, size_t offset);

  bool is_insert() const;
  bool is_delete() const;
  /** Whether it is of an update or a delete, of a row that users can see. */
  bool has_older_version() const { return m_has_older_version; }
  /** Whether it may have changed an indexed column. */
  bool changes_order() const;

  /** For a record that is an insert, or has an older version.
  @param key         gets the primary key's columns
  @param old_values  gets what an update has replaced */
  void read_row(const dict_index_t &clustered, Values &key, Values &old_values) const;

  undo_no_t number = 0;
  table_id_t table_id = 0;
  trx_id_t older_writer = 0;
  roll_ptr_t older_version = 0;

 private:
  const byte *m_key;
  byte m_type = 0;
  byte m_analysis = 0;
  bool m_has_older_version = false;
};

}  // namespace prefetch
}  // namespace outrider
