// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "mariadb.h"
#include "sql_class.h"
#ifdef WITH_PARTITION_STORAGE_ENGINE
#include "ha_partition.h"
#endif

#include <algorithm>
#include <vector>

#include "engine.h"

namespace outrider {

/** The handlers that do the reading for a handler: its partitions, or itself. */
class Partitions {
 public:
  explicit Partitions(handler &file) : m_file(file) {
#ifdef WITH_PARTITION_STORAGE_ENGINE
    if (file.ht->db_type == DB_TYPE_PARTITION_DB) {
      m_children = static_cast<ha_partition &>(file).get_child_handlers();
      m_used = &file.get_table()->part_info->read_partitions;
    }
#endif
  }

  /** @return the first one in use, if their engine takes hints */
  handler *first() const {
    const uint id = m_children ? bitmap_get_first_set(m_used) : 0;
    if (id == MY_BIT_NONE) return nullptr;
    handler &file = m_children ? *m_children[id] : m_file;
    return takes_hints(file) ? &file : nullptr;
  }

  /** Calls `visit` for each one in use, if their engine takes hints. */
  template <class Visit>
  void for_each(Visit visit) const {
    if (!first()) return;
    if (!m_children) return visit(m_file);
    for (uint id = bitmap_get_first_set(m_used); id != MY_BIT_NONE;
         id = bitmap_get_next_set(m_used, id))
      visit(*m_children[id]);
  }

  /** @return the only one in use, if there is just one and its engine takes hints */
  handler *only() const {
    return !m_children || bitmap_bits_set(m_used) == 1 ? first() : nullptr;
  }

  /** For a partitioned table. After the last one, the number is larger than any. */
  uint next_in_use(uint id) const { return bitmap_get_next_set(m_used, id); }
  handler &child(uint id) const { return m_children ? *m_children[id] : m_file; }

  /** Takes the partition's number off a row position.
  @return the handler of that row; nullptr if it is not in use */
  handler *owner_of(const uchar *&position) const {
    if (!m_children) return &m_file;
    const uint id = uint2korr(position);
    position += kPartitionNumberBytes;
    return child_in_use(id);
  }

  /** @return the handler of all rows with this key; nullptr if that is not one handler */
  handler *owner_of(uint keyno, const key_range &key) const {
    if (handler *file = only()) return file;
#ifdef WITH_PARTITION_STORAGE_ENGINE
    TABLE *table = m_file.get_table();
    // An expression could fail for a key that the statement never gets to.
    const auto is_plain = [](Item *function) {
      return !function || function->real_item()->type() == Item::FIELD_ITEM;
    };
    if (m_children && is_plain(table->part_info->part_expr) &&
        is_plain(table->part_info->subpart_expr)) {
      std::vector<uchar> scratch_row(table->s->rec_buff_length);
      part_id_range ids{};
      get_partition_set(table, scratch_row.data(), keyno, &key, &ids);
      if (ids.start_part == ids.end_part) return child_in_use(ids.start_part);
    }
#endif
    return nullptr;
  }

 private:
  handler *child_in_use(uint id) const {
    return id < m_used->n_bits && bitmap_is_set(m_used, id) ? m_children[id] : nullptr;
  }

  enum : size_t { kPartitionNumberBytes = 2 };

  handler &m_file;
  handler **m_children = nullptr;
  const MY_BITMAP *m_used = nullptr;
};

}  // namespace outrider
