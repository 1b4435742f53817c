// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "handle.h"

#include "owner.h"
#include "shared.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

Owner::Owner(row_prebuilt_t &prebuilt)
    : m_thd(current_thd),
      m_priority(kForeground),
      m_statistics(prebuilt.m_mysql_table ? prebuilt.m_mysql_table->file->handler_stats
                                          : nullptr),
      m_waits(&prebuilt.prefetch.waits) {}

Owner::Owner(THD *thd, Priority priority)
    : m_thd(priority == kBackground ? nullptr : thd), m_priority(priority) {}

unsigned Owner::most_pages() const {
  return m_thd ? configured_pages(m_thd) : global_pages();
}

size_t Owner::room(size_t ahead, size_t own_reads) {
  const size_t room = traffic::room(ahead, own_reads);
  if (!room && traffic::has_neighbours()) note(Obstacle::kOtherSessions);
  return m_priority == kBackground ? std::min(room, traffic::background_room()) : room;
}

bool Owner::start_read(fil_space_t &space, uint32_t page_no) {
  if (!read_in_background(space, page_no)) return false;
  shared.pages_requested.fetch_add(1, std::memory_order_relaxed);
  if (m_statistics) m_statistics->pages_prefetched++;
  return true;
}

bool Owner::request_needed(fil_space_t &space, uint32_t page_no) {
  return os_aio_pending_reads_approx() < slot_capacity() &&
         !in_pool(page_id_t{space.id, page_no}) && start_read(space, page_no);
}

void Owner::note(Obstacle obstacle) {
  if (m_waits && m_waits->obstacle == Obstacle::kNone) m_waits->obstacle = obstacle;
}

}  // namespace prefetch
}  // namespace outrider
