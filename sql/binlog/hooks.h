// SPDX-License-Identifier: GPL-2.0-only
/* What upstream's log.cc tells us: one hook for each event in the life of a log.

    recovering, opened, started, (writing, flushed, sync, synced)..., closing

Each hook is given the log, which may be a relay log. Unless it says otherwise, it is
called under that log's LOCK_log. The order in which our features see an event is decided
in hooks.cc, and nowhere else. carry/group.cc describes a commit from start to end. */
#pragma once

#include <my_sys.h>

#include <cstdint>

class Log_event;
class MYSQL_BIN_LOG;
class THD;

namespace outrider {
namespace binlog {

/** Once the plugins are loaded, with or without a log, and with no lock. */
void server_starting();
/** Before upstream's recovery. @return whether the server must not start */
bool recovering(bool recovers_engines);

/** The new file is still empty. */
void opened(MYSQL_BIN_LOG &log, ulong checksum_algorithm, ulong max_size);
/** Whether another file may be renamed over the one that was just opened. */
bool may_replace_file();
/** Its header is synced, and it is in the index. */
void started(MYSQL_BIN_LOG &log);

/** A leader is about to take LOCK_log. */
void leading();
/** The leader is about to write its queue. It may release LOCK_log meanwhile. */
template <class Entry>
void writing_queue(MYSQL_BIN_LOG &log, const Entry *first);

/** Lives as long as a session logs one event, to its cache or directly, past the queue.
It begins and ends without LOCK_log. */
class EventWrite {
 public:
  explicit EventWrite(Log_event *event);
  EventWrite(const EventWrite &) = delete;
  EventWrite &operator=(const EventWrite &) = delete;
  ~EventWrite();

  /** Whether the event must not be logged, which is no error. */
  bool is_left_out() const { return m_is_left_out; }

 private:
  THD *m_direct_writer = nullptr;
  bool m_is_left_out;
};

/** The cache is empty. It may release LOCK_log meanwhile.
@return whether the events are durable already, so that neither hook below follows */
bool flushed(MYSQL_BIN_LOG &log);
/** Takes the place of upstream's sync of those events. @return 0 if it worked */
int sync(MYSQL_BIN_LOG &log);
/** The flush is over, with or without a sync. */
void synced(MYSQL_BIN_LOG &log, uint sync_period, bool failed);
/** Of the group that is being synced, which no reader may see yet. */
uint64_t unpublished_bytes(const MYSQL_BIN_LOG &log);

/** Before a rotation changes anything. */
void rotating(MYSQL_BIN_LOG &log);
/** Call while the old file is still marked as needing recovery. */
void rotation_failed(const MYSQL_BIN_LOG &log, int error);
/** Takes the oldest logs, up to that offset, out of the index. Only LOCK_index is held.
@param move_up  upstream's way to do so
@return whether it failed */
bool purging(MYSQL_BIN_LOG &log, my_off_t offset, bool (*move_up)(IO_CACHE *, my_off_t));
/** RESET MASTER or RESET SLAVE is about to close the log, or has ended. */
void resetting(MYSQL_BIN_LOG &log);
void reset_ended(const MYSQL_BIN_LOG &log, bool is_open_again);

/** @param flags  upstream's LOG_CLOSE_ flags
@return whether the file must stay marked as in use */
bool closing(MYSQL_BIN_LOG &log, uint flags);
/** With the cache of any log, and the result of its last sync. @return that result */
int closed(const IO_CACHE &cache, int sync_result);
/** At shutdown, after the binary log's last close, with no lock. */
void shut_down();

}  // namespace binlog
}  // namespace outrider
