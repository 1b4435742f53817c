// SPDX-License-Identifier: GPL-2.0-only
/* From MySQL's framing of a group to MariaDB's, which its parallel applier needs.

    MySQL sends   GTID, BEGIN, rows, XID       GTID, DDL       GTID, XA START, ...
    we relay      MariaDB's GTID, rows, XID    MariaDB's GTID, DDL   and so on

The new event says how the group ends, so it can be made only after the last one came. */
#pragma once

#include <functional>

#include "events.h"

namespace outrider {
namespace gtid {

/** Stands for an incident event inside a group. Upstream's applier would take that event
for one between groups, and so neither keep its order nor skip it with its group. */
extern const char kIncidentStatement[];

/** Gives a commit id to each run of groups that cannot conflict with each other. */
class Runs {
 public:
  /** @return 0 if nothing is known of the group */
  uint64_t add(const Clock &clock);
  /** Also call it when a new file begins. */
  void end() { m_first = 0; }

 private:
  int64_t m_first = 0;
  uint64_t m_id = 0;
};

/** Its functions throw Damaged. */
class InboundGroup {
 public:
  using Keep = std::function<void(const uint8_t *bytes, size_t length)>;

  InboundGroup(const Event &first, bool has_checksums);

  /** Call it with each event, the first too.
  @param keep  is given the events that are to follow opener() */
  void add(const Event &event, const Keep &keep);

  bool has_gtid() const { return m_gtid.number != 0; }
  const Gtid &gtid() const { return m_gtid; }

  /** MariaDB's GTID event. */
  std::string opener(uint32_t domain, uint64_t number, Runs *runs) const;

 private:
  /** @return whether the statement is kept */
  bool add_statement(const Event &event);
  void add_incident(const Event &event, const Keep &keep);
  uint8_t flags() const;

  const size_t m_checksum_bytes;
  Header m_header;
  Gtid m_gtid = {};
  Clock m_clock = {};
  bool m_is_transaction = false, m_has_statements = false, m_defines = false;
  uint8_t m_last_type = 0;
  std::string m_xid, m_xa_end;
};

/** A transaction with nothing in it, which ends where the stream already is. */
std::string empty_opener(const Header &place, uint32_t domain, uint64_t number,
                         bool has_checksum);
std::string commit_event(Header place, bool has_checksum);

/** The format event, with room for MariaDB's event types.
@param format  with its last four bytes */
std::string widened_format(const Event &format);

}  // namespace gtid
}  // namespace outrider
