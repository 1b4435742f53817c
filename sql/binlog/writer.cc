// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"
#include "wsrep_on.h"

#include "writer.h"

#include <atomic>
#include <mutex>

#include "error_action.h"
#include "full_disk.h"

namespace outrider {
namespace binlog {

namespace {

// Guarded by LOCK_log.
int (*write_to_file)(IO_CACHE *, const uchar *, size_t);
std::string *collected;
bool leader_is_away;

/** Makes a reader see the name and the end of one file. */
std::mutex limit_mutex;
std::string limited_name;
std::atomic<uint64_t> events_end;

mysql_mutex_t *log_lock() { return mysql_bin_log.get_log_lock(); }

mysql_cond_t *leader_returned() {
  static mysql_cond_t condition;
  static const int initialised = mysql_cond_init(0, &condition, nullptr);
  (void)initialised;
  return &condition;
}

/** The leader's own bytes are durable only in redo, so recovery loses nothing. */
[[noreturn]] void refuse_write_out_of_turn() {
  sql_print_error(
      "A thread wrote to the binary log while a commit group was being synced. Aborting "
      "before the log is damaged. Please report this as a bug.");
  abort();
}

int write_or_abort(IO_CACHE *log, const uchar *bytes, size_t count) {
  const myf flags = log->myflags;
  log->myflags &= ~myf{MY_WME | MY_WAIT_IF_FULL};
  for (SpaceWait wait; write_to_file(log, bytes, count);) {
    const int error = my_errno;
    if (!wait.outlasts(error)) abort_server("write", error);
    // The cache has not advanced, but the file's position may have.
    log->seek_not_done = 1;
    log->error = 0;
  }
  log->myflags = flags;
  return 0;
}

int write_events(IO_CACHE *log, const uchar *bytes, size_t count) {
  // Galera writes its skip events without the mutex. No group is carried there.
  if (!WSREP_ON) mysql_mutex_assert_owner(log_lock());
  if (leader_is_away) refuse_write_out_of_turn();
  if (collected) {
    collected->append(reinterpret_cast<const char *>(bytes), count);
    // Events' positions and encryption depend on it.
    log->pos_in_file += count;
    log->seek_not_done = 1;
    return 0;
  }
  const int result = aborts_on_failure() ? write_or_abort(log, bytes, count)
                                         : write_to_file(log, bytes, count);
  events_end = log->pos_in_file;
  return result;
}

}  // namespace

void begin_file(IO_CACHE *log, const char *name, bool limits_readers) {
  take_writes(log);
  const std::lock_guard<std::mutex> lock(limit_mutex);
  limited_name = limits_readers ? name : "";
  events_end = 0;
}

void take_writes(IO_CACHE *log) {
  DBUG_ASSERT(log->write_function != write_events);
  write_to_file = log->write_function;
  log->write_function = write_events;
}

void collect_writes(std::string *bytes) {
  mysql_mutex_assert_owner(log_lock());
  collected = bytes;
}

void note_written(uint64_t end) { events_end = end; }

uint64_t written_end() { return events_end; }

LeaderAway::LeaderAway() : m_position(my_b_tell(mysql_bin_log.get_log_file())) {
  DBUG_ASSERT(!leader_is_away && !collected);
  leader_is_away = true;
  mysql_mutex_unlock(log_lock());
}

LeaderAway::~LeaderAway() {
  mysql_mutex_lock(log_lock());
  // A short write stays in the cache, and would not have come to write_events() yet.
  if (my_b_tell(mysql_bin_log.get_log_file()) != m_position) refuse_write_out_of_turn();
  leader_is_away = false;
  mysql_cond_broadcast(leader_returned());
}

void wait_for_leader() {
  mysql_mutex_assert_owner(log_lock());
  DBUG_EXECUTE_IF("binlog_write_out_of_turn", return;);
  while (leader_is_away) mysql_cond_wait(leader_returned(), log_lock());
}

void wait_until_readable(THD *thd, const char *name, my_off_t position) {
  mysql_mutex_assert_not_owner(log_lock());
  // After a failed write or RESET MASTER the position never comes, and the caller says
  // so. A kill does not end the wait, as the replica would then get that error too.
  constexpr int kLongestWaitSeconds = 60;
  timespec deadline;
  set_timespec(deadline, kLongestWaitSeconds);
  char active[FN_REFLEN];
  mysql_bin_log.lock_binlog_end_pos();
  while (mysql_bin_log.get_binlog_end_pos(active) < position &&
         !strcmp(my_basename(active), my_basename(name)))
    if (mysql_bin_log.wait_for_update_binlog_end_pos(thd, &deadline)) break;
  mysql_bin_log.unlock_binlog_end_pos();
}

void limit_reader(IO_CACHE *reader, const char *name) {
  const std::lock_guard<std::mutex> lock(limit_mutex);
  reader->end_of_file = limited_name == name ? my_off_t{events_end} : ~my_off_t{0};
}

}  // namespace binlog
}  // namespace outrider
