// SPDX-License-Identifier: GPL-2.0-only
/* What one binary log says of XA transactions. */
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "binlog/reader/event_groups.h"
#include "mysql5/gtid/format/events.h"

namespace outrider {
namespace xa {

/** An XID in the form of EventGroup::xid. */
using Key = std::string;
/** kForeign is any step that came from another server without MySQL's GTID. Its applier
would repeat the step after a crash, and fail if recovery had done it. */
enum Step { kPrepare, kCommit, kRollback, kForeign };

class LogScan {
 public:
  /** @param of_interest  completions of these are kept even with their prepare in sight
   */
  LogScan(uint32_t server_id, const std::set<Key> &of_interest)
      : m_server_id(server_id), m_of_interest(of_interest) {}

  void add(const binlog::Event &event);

  /** Its size is that of the transactions open at either end of the log. */
  std::map<Key, Step> last_steps;
  /** Of the prepares among those that came from another server with a GTID. */
  std::map<Key, gtid::Gtid> replicated;
  /** The oldest log that may hold a transaction which the engines had not made durable.
   */
  std::string checkpoint;
  /** False for a log that holds only what recovery writes. */
  bool has_new_work = false;

 private:
  Step own_or_foreign(Step step) const;
  void complete(const Key &key, Step step);

  const uint32_t m_server_id;
  const std::set<Key> &m_of_interest;
  binlog::GroupReader m_groups;
  /** Of the current group. Its number is 0 if there is none. */
  gtid::Gtid m_gtid = {};
  /** Those whose first mention here is their prepare. */
  std::set<Key> m_begun_here;
};

}  // namespace xa
}  // namespace outrider
