// SPDX-License-Identifier: GPL-2.0-only
#include "mentions.h"

namespace outrider {
namespace xa {

using binlog::Event;

void Mentions::begin_group(const Event &gtid) {
  constexpr uint8_t kHasCommitId = 2, kPrepares = 64, kCompletes = 128;
  const std::string body(gtid.body(), gtid.body() + gtid.body_length());
  const uint8_t flags = body.size() > 12 ? body[12] : 0;
  const size_t start = flags & kHasCommitId ? 21 : 13;
  m_completes = flags & kCompletes;
  has_new_work |= !m_completes;
  m_key.clear();
  m_is_foreign = gtid.server_id() != m_server_id;
  if (!(flags & (kPrepares | kCompletes)) || body.size() < start + 6) return;
  const size_t global = uint8_t(body[start + 4]), branch = uint8_t(body[start + 5]);
  if (global <= 64 && branch <= 64 && start + 6 + global + branch <= body.size())
    m_key = body.substr(start, 6 + global + branch);
}

void Mentions::complete(Step step) {
  if (m_begun_here.erase(m_key) && !m_of_interest.count(m_key))
    last_steps.erase(m_key);
  else
    last_steps[m_key] = m_is_foreign ? kForeign : step;
}

void Mentions::add(const Event &event) {
  if (event.type() == binlog::kGtid) {
    begin_group(event);
  } else if (event.type() == binlog::kCheckpoint && event.body_length() >= 4) {
    checkpoint.assign(event.body() + 4, event.body() + event.body_length());
  } else if (m_key.empty()) {
    return;
  } else if (event.type() == binlog::kXaPrepare) {
    if (!last_steps.count(m_key)) m_begun_here.insert(m_key);
    last_steps[m_key] = m_is_foreign ? kForeign : kPrepare;
  } else if (m_completes) {
    const std::string start = event.query_start();
    if (start.rfind("XA COMMIT ", 0) == 0) complete(kCommit);
    if (start.rfind("XA ROLLBACK ", 0) == 0) complete(kRollback);
  }
}

}  // namespace xa
}  // namespace outrider
