// SPDX-License-Identifier: GPL-2.0-only
/* The dump thread with gtid_mode=ON. It finds where a client's set ends, leaves out the
groups that the client has, and gives MySQL's clients MySQL's framing. Include it after
upstream's headers. */
#pragma once

#include <string>

#include "format/outbound.h"

namespace outrider {
namespace gtid {

/** Reads COM_BINLOG_DUMP_GTID, and keeps its set for this thread's Sender.
@return the packet of a COM_BINLOG_DUMP to go on with, or null after an error */
char *take_dump_request(THD *thd, const char *packet, size_t length);

class Sender {
 public:
  enum Verdict { kSend, kLeaveOut, kFail };

  /** @param knows_mariadb  whether the client has announced any capability
  @param file  the one asked for, which a set of GTIDs replaces
  @return why the client cannot be served, or null */
  const char *start(THD *thd, bool knows_mariadb, bool has_mariadbs_gtids,
                    const char **file);

  /** Each is given a packet, whose event begins at `offset`, and may change that event.
   */
  void see_format(String *packet, size_t offset, const char *log);
  /** @param reader  is at the event's end */
  Verdict see_event(String *packet, size_t offset, const IO_CACHE &reader);

  bool speaks_mysql() const { return m_speaks_mysql; }
  const char *failure() const { return m_failure; }

 private:
  const char *choose_file();
  Verdict judge(const Event &event, bool is_last);
  /** @return whether the client has the event's group */
  bool follow_sets(const Event &event, const Framing::Place &place);
  void tell_skipped();
  void send(const std::string &event);

  THD *m_thd = nullptr;
  bool m_speaks_mysql = false, m_hides_gtids = false, m_has_set = false;
  /** What the client had, and what it was sent. */
  Set m_clients;
  bool m_begins_inside_file = false, m_has_sent_group = false;
  std::string m_first_file;

  bool m_has_checksums = false;
  /** What precedes an event in a packet, and the current file's format event. */
  std::string m_prefix, m_format;
  Position m_position = {};
  Framing m_framing;
  Gtid m_current = {};
  /** The end of the last group that was left out, and the last one that the client knows.
   */
  uint64_t m_skipped_to = 0, m_told = 0;
  const char *m_failure = nullptr;
};

}  // namespace gtid
}  // namespace outrider
