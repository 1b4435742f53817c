// SPDX-License-Identifier: GPL-2.0-only
/* What one binary log says of XA transactions. */
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "binlog_tail/events.h"

namespace outrider {
namespace xa {

/** As in a GTID event: the format (4 bytes), two lengths, and the two identifiers. */
using Key = std::string;
/** kForeign is any step that came from another server. Its applier would repeat the step
after a crash, and fail if recovery had done it. */
enum Step { kPrepare, kCommit, kRollback, kForeign };

class Mentions {
 public:
  /** @param of_interest  completions of these are kept even with their prepare in sight
   */
  Mentions(uint32_t server_id, const std::set<Key> &of_interest)
      : m_server_id(server_id), m_of_interest(of_interest) {}

  void add(const binlog::Event &event);

  /** Its size is that of the transactions open at either end of the log. */
  std::map<Key, Step> last_steps;
  /** The oldest log that may hold a transaction which the engines had not made durable.
   */
  std::string checkpoint;
  /** False for a log that holds only what recovery writes. */
  bool has_new_work = false;

 private:
  void begin_group(const binlog::Event &gtid);
  void complete(Step step);

  const uint32_t m_server_id;
  const std::set<Key> &m_of_interest;
  /** Of the current group, if it is of an XA transaction. */
  Key m_key;
  bool m_completes = false;
  bool m_is_foreign = false;
  /** Those whose first mention here is their prepare. */
  std::set<Key> m_begun_here;
};

}  // namespace xa
}  // namespace outrider
