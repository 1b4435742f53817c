// SPDX-License-Identifier: GPL-2.0-only
/* Tells which event group, a transaction or a lone statement, each event belongs to. */
#pragma once

#include <cstdint>
#include <string>

#include "events.h"

namespace outrider {
namespace binlog {

enum GtidFlag : uint8_t {
  kStandalone = 1,
  kHasCommitId = 2,
  kIsTransactional = 4,
  kAllowsParallel = 8,
  kIsDdl = 32,
  kPreparesXa = 64,
  kCompletesXa = 128
};

/** What the GTID event that opens a group says of it. */
struct EventGroup {
  uint32_t server_id = 0;
  /** A lone statement, such as DDL, which no commit follows. */
  bool standalone = false;
  /** Shared by the groups of one write; 0 for one that was written alone. */
  uint64_t commit_id = 0;
  bool completes_xa = false;
  /** Of a group that prepares or completes an XA transaction: the format (4 bytes), two
  lengths, and the two identifiers. */
  std::string xid;

  EventGroup() = default;
  explicit EventGroup(const Event &gtid);
};

/** Whether the event is in no group, and so was a write of its own. */
bool is_written_alone(const Event &event);

class GroupReader {
 public:
  /** Call with each event in turn. @return whether it opens a group */
  bool add(const Event &event);

  /** The group that was opened last. */
  const EventGroup &group() const { return m_group; }
  /** Whether the end of that group is still to come. */
  bool is_open() const { return m_is_open; }
  /** Whether the last event was MySQL's GTID, which is part of the group that follows. */
  bool is_announced() const { return m_is_announced; }

 private:
  EventGroup m_group;
  bool m_is_open = false, m_is_announced = false;
};

}  // namespace binlog
}  // namespace outrider
