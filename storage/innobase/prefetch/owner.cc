// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "handle.h"

#include "sql_parse.h"

#include "owner.h"
#include "shared.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

static bool may_stop_early(const THD *thd) {
  if (!thd || thd->variables.select_limit != HA_POS_ERROR) return true;
  LEX &statement = *thd->lex;
  for (SELECT_LEX *query = statement.all_selects_list; query;
       query = query->next_select_in_list())
    if (query->limit_params.explicit_limit || query->master_unit()->item ||
        query->master_unit()->fake_select_lex)
      return true;
  // HANDLER and HandlerSocket have no such statement.
  return statement.sql_command != SQLCOM_SELECT &&
         !is_update_query(statement.sql_command);
}

Owner::Owner(row_prebuilt_t &prebuilt)
    : m_thd(current_thd),
      m_priority(kForeground),
      m_statistics(prebuilt.m_mysql_table ? prebuilt.m_mysql_table->file->handler_stats
                                          : nullptr),
      m_waits(&prebuilt.prefetch.waits),
      m_reads_to_the_end(!may_stop_early(m_thd)) {}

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
