// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "que0que.h"
#include "row0ins.h"
#include "row0mysql.h"
#include "row0upd.h"

namespace outrider {
namespace prefetch {

/** Lives while one row is inserted, updated or deleted, and requests the leaves of all
its index entries together. The thread holds no latch in any of its hooks.

Whether that is worth a second descent is learned from the handle's last few rows, since a
statement with one row would be over before its own misses told. */
class RowChange {
 public:
  explicit RowChange(const que_thr_t &thread) : m_prebuilt(thread.prebuilt) {}
  RowChange(const RowChange &) = delete;
  RowChange &operator=(const RowChange &) = delete;
  ~RowChange() {
    if (UNIV_UNLIKELY(is_cold())) remember();
  }

  /** Each is called before the change goes on with the node's next index. */
  void before_index(const ins_node_t &node) {
    if (UNIV_UNLIKELY(is_cold()) && m_unseen) look_at(node);
  }
  void before_index(const upd_node_t &node) {
    if (UNIV_UNLIKELY(is_cold()) && m_unseen) look_at(node);
  }

 private:
  class Requests;

  bool is_cold() const {
    return m_prebuilt &&
           (m_prebuilt->prefetch.writes.cold_rows || misses != m_misses_at_start);
  }
  void look_at(const ins_node_t &node);
  void look_at(const upd_node_t &node);
  void remember();

  row_prebuilt_t *const m_prebuilt;
  const uint64_t m_misses_at_start = misses;
  /** The secondary indexes whose leaves are yet to be found. */
  uint64_t m_unseen = ~uint64_t{0};
  bool m_has_requested = false;
  bool m_has_noted_indexes = false;
};

}  // namespace prefetch
}  // namespace outrider
