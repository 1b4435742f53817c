// SPDX-License-Identifier: GPL-2.0-only
/* The one way from the binary log's cache to its file. Relay logs do not come here.

    cache -> collected for the redo log, if the group is carried
          -> otherwise the file, waiting out a full disk and obeying binlog_error_action

The writer also knows where the events end, which the file's length does not say while
there are zeros after them.

It enforces one rule. The leader of a commit group may give up LOCK_log while the redo log
is synced, and nobody may write until it is back. log_lock.h makes every writer in log.cc
wait for that, and a write that comes all the same ends the process, in every build.

All but limit_reader() and wait_until_readable() are called under LOCK_log. */
#pragma once

#include <my_sys.h>

#include <cstdint>
#include <string>

class THD;

namespace outrider {
namespace binlog {

/** Call for each new file while it is empty.
@param limits_readers  whether the file may hold more than whole, published events */
void begin_file(IO_CACHE *log, const char *name, bool limits_readers);
/** Call again after reinit_io_cache(), which takes the cache's write function back. */
void take_writes(IO_CACHE *log);

/** Until it is called with null, the cache's writes are appended to these bytes. */
void collect_writes(std::string *bytes);
/** Call once collected bytes are in the file. */
void note_written(uint64_t end);
uint64_t written_end();

/** While one exists, LOCK_log is free for readers but not for writers. */
class LeaderAway {
 public:
  LeaderAway();
  ~LeaderAway();
  LeaderAway(const LeaderAway &) = delete;
  LeaderAway &operator=(const LeaderAway &) = delete;

 private:
  const my_off_t m_position;
};

/** Returns when no leader is away. It may release LOCK_log meanwhile. */
void wait_for_leader();

/** For a dump thread: waits until this log may be read up to the position. It must not
take LOCK_log, whose holder may be waiting for that thread's replica. */
void wait_until_readable(THD *thd, const char *name, my_off_t position);

/** Keeps a reader of the active log, and its read-ahead, within the events. Without
LOCK_log the limit may lie within a group that is being written. */
void limit_reader(IO_CACHE *reader, const char *name);

}  // namespace binlog
}  // namespace outrider
