// SPDX-License-Identifier: GPL-2.0-only
#include "log_scan.h"

namespace outrider {
namespace xa {

using binlog::Event;

Step LogScan::own_or_foreign(Step step) const {
  return m_groups.group().server_id == m_server_id || m_gtid.number ? step : kForeign;
}

void LogScan::complete(const Key &key, Step step) {
  replicated.erase(key);
  if (m_begun_here.erase(key) && !m_of_interest.count(key))
    last_steps.erase(key);
  else
    last_steps[key] = own_or_foreign(step);
}

void LogScan::add(const Event &event) {
  const bool opens_group = m_groups.add(event);
  const binlog::EventGroup &group = m_groups.group();
  if (m_groups.is_announced()) {
    m_gtid = gtid::gtid_in(event);
  } else if (opens_group) {
    has_new_work |= !group.completes_xa;
  } else if (event.type() == binlog::kCheckpoint && event.body_length() >= 4) {
    checkpoint.assign(event.body() + 4, event.body() + event.body_length());
  } else if (group.xid.empty()) {
    return;
  } else if (event.type() == binlog::kXaPrepare) {
    if (!last_steps.count(group.xid)) m_begun_here.insert(group.xid);
    last_steps[group.xid] = own_or_foreign(kPrepare);
    if (m_gtid.number && group.server_id != m_server_id) replicated[group.xid] = m_gtid;
  } else if (group.completes_xa) {
    const std::string start = event.query_start();
    if (start.rfind("XA COMMIT ", 0) == 0) complete(group.xid, kCommit);
    if (start.rfind("XA ROLLBACK ", 0) == 0) complete(group.xid, kRollback);
  }
}

}  // namespace xa
}  // namespace outrider
