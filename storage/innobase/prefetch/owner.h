// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "../btree_access/page_read.h"
#include "lookahead/waits.h"

class ha_handler_stats;
class THD;
struct row_prebuilt_t;

namespace outrider {
namespace prefetch {

/** For whom streams work: whose setting they obey, how much of the disk they may take,
and where their pages are counted. Whoever makes an owner keeps the tables of its streams
from being dropped, for as long as the streams have lookups in them. */
class Owner final : public NodeReader {
 public:
  enum Priority {
    /** Someone waits for it. */
    kForeground,
    /** It obeys the global setting, and leaves half of the disk's queue to others. */
    kBackground
  };

  /** A statement's table handle, whose metadata lock holds the table. */
  explicit Owner(row_prebuilt_t &prebuilt);
  /** Work with no handle. */
  Owner(THD *thd, Priority priority);

  /** Asked at each step, so that SET GLOBAL stops work that is under way. */
  unsigned most_pages() const;

  /** Whether the work has no LIMIT or subquery that could stop a reader early. */
  bool reads_to_the_end() const { return m_reads_to_the_end; }

  /** @return how many reads the disk can take now. See Admission::room(). */
  size_t room(size_t ahead, size_t own_reads);

  /** For a page that is absent. See read_in_background(). */
  bool start_read(fil_space_t &space, uint32_t page_no);

  /** For a page that is needed at once, and so is outside the windows. The caller holds
  a latch on its parent or sibling.
  @return whether a read was started */
  bool request_needed(fil_space_t &space, uint32_t page_no);
  bool request_node(const dict_index_t &index, uint32_t page_no) override {
    return request_needed(*index.table->space, page_no);
  }

  /** Keeps the reason why pages are not prefetched, for ANALYZE and the slow log. */
  void note(Obstacle obstacle);

 private:
  THD *const m_thd;
  const Priority m_priority;
  ha_handler_stats *const m_statistics = nullptr;
  Waits *const m_waits = nullptr;
  const bool m_reads_to_the_end = true;
};

}  // namespace prefetch
}  // namespace outrider
