// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "log_event.h"
#include "mysqld.h"
#include "sql_class.h"
#include "sql_show.h"

#include "hooks.h"

#include "carry/active_file.h"
#include "carry/group.h"
#include "carry/replay.h"
#include "claim.h"
#include "durability/definitions.h"
#include "durability/file_changes.h"
#include "durability/length_sync.h"
#include "error_action.h"
#include "full_disk.h"
#include "idle.h"
#include "index_file.h"
#include "log_files.h"
#include "mysql5/gtid/hooks.h"
#include "preallocation.h"
#include "recovery.h"
#include "reset.h"
#include "show_value.h"
#include "writer.h"
#include "xa/xa_recovery.h"

namespace outrider {
namespace binlog {

namespace {

/** A file keeps both from its start, whatever becomes of the switches. Under LOCK_log. */
bool is_carried, is_padded;
/** This thread's next flush is that of an event which did not go through the queue. */
thread_local bool writes_directly;

SHOW_VAR counters[] = {show_value<definition_syncs>("definition_syncs"),
                       {"in_redo", carry::counters, SHOW_ARRAY},
                       {"preallocate", preallocation_counters, SHOW_ARRAY},
                       {"tail_bytes_trimmed", &tail_bytes_trimmed, SHOW_ULONGLONG},
                       {"xa_reconciled", &xa::transactions_reconciled, SHOW_ULONGLONG},
                       {nullptr, nullptr, SHOW_UNDEF}};

bool is_binary_log(MYSQL_BIN_LOG &log) {
  mysql_mutex_assert_owner(log.get_log_lock());
  return !log.is_relay_log;
}

}  // namespace

void server_starting() {
  static SHOW_VAR shown[] = {{"Binlog", counters, SHOW_ARRAY},
                             {nullptr, nullptr, SHOW_UNDEF}};
  add_status_vars(shown);
  report_missing_log();
}

bool recovering(bool recovers_engines) {
  return carry::refuse_unreplayed_log() || recover_reset(recovers_engines) ||
         recover_tail();
}

void opened(MYSQL_BIN_LOG &log, ulong checksum_algorithm, ulong max_size) {
  if (!is_binary_log(log)) return;
  is_carried = carry::enabled;
  is_padded = start_padding(log.get_log_fname(), checksum_algorithm, max_size);
  begin_file(log.get_log_file(), log.get_log_fname(), is_carried || is_padded);
}

bool may_replace_file() { return !is_carried && !is_padded && !gtid::is_on(); }

void started(MYSQL_BIN_LOG &log) {
  if (!is_binary_log(log)) return;
  note_flush(log.get_log_file(), true);
  if (is_carried) carry::start_file(log.get_log_fname(), my_b_tell(log.get_log_file()));
}

void leading() { carry::before_group(); }

EventWrite::EventWrite(Log_event *event) {
  files::sync_changes();
  m_is_left_out = gtid::recovery_leaves_out(event);
  if (m_is_left_out || !event->use_direct_logging()) return;
  m_direct_writer = event->thd;
  writes_directly = true;
}

EventWrite::~EventWrite() {
  if (!m_direct_writer) return;
  writes_directly = false;
  gtid::group_written(m_direct_writer);
}

bool flushed(MYSQL_BIN_LOG &log) {
  if (!is_binary_log(log)) return false;
  if (writes_directly) carry::count_fallback(carry::kDdl);
  writes_directly = false;
  return carry::finish_group(log.get_log_file());
}

int sync(MYSQL_BIN_LOG &log) {
  const bool in_place = is_binary_log(log) && is_over_zeros();
  const myf flags = MY_WME | (in_place ? 0 : MY_SYNC_LENGTH);
  const int result = mysql_file_sync(log.get_log_file()->file, flags);
  if (result && is_binary_log(log)) on_failure("sync", errno);
  return result;
}

void synced(MYSQL_BIN_LOG &log, uint sync_period, bool failed) {
  if (!is_binary_log(log)) return;
  const bool is_durable = sync_period == 1 && !failed;
  // Preallocation first, because it may shorten the file.
  note_flush(log.get_log_file(), is_durable);
  carry::note_flush(log.get_log_file(), is_durable);
  if (!failed) note_sync_period(sync_period);
}

uint64_t unpublished_bytes(const MYSQL_BIN_LOG &log) {
  return log.is_relay_log ? 0 : carry::unpublished_bytes();
}

void rotating(MYSQL_BIN_LOG &log) {
  if (is_binary_log(log)) wait_for_room_to_rotate(log.get_log_fname());
}

void rotation_failed(const MYSQL_BIN_LOG &log, int error) {
  if (!log.is_relay_log) on_failure("rotate", error);
}

bool purging(MYSQL_BIN_LOG &log, my_off_t offset, bool (*move_up)(IO_CACHE *, my_off_t)) {
  const std::vector<std::string> purged = listed_in(log, offset);
  IO_CACHE *index = log.get_index_file();
  const bool is_replaced =
      !log.is_relay_log && replace_index(index, log.get_index_fname(), offset);
  if (!is_replaced && move_up(index, offset)) return true;
  remove_cut_bytes(purged);
  if (!log.is_relay_log) gtid::logs_purged();
  return false;
}

void resetting(MYSQL_BIN_LOG &log) {
  remove_cut_bytes(listed_in(log));
  if (log.is_relay_log) return;
  note_reset(true);
  gtid::logs_resetting();
}

void reset_ended(const MYSQL_BIN_LOG &log, bool is_open_again) {
  if (log.is_relay_log) return;
  if (!is_open_again) on_failure("reset", errno);
  note_reset(false);
}

bool closing(MYSQL_BIN_LOG &log, uint flags) {
  if (!is_binary_log(log)) return false;
  carry::retire_file(flags & LOG_CLOSE_TO_BE_OPENED);
  return stop_padding(log.get_log_file(), !(flags & LOG_CLOSE_DELAYED_CLOSE));
}

int closed(const IO_CACHE &cache, int sync_result) {
  if (sync_result && &cache == mysql_bin_log.get_log_file()) on_failure("sync", errno);
  return sync_result;
}

void shut_down() {
  gtid::shut_down();
  stop_zero_writer();
  carry::stop_syncer();
  end_synced_run();
  release_logs();
}

}  // namespace binlog
}  // namespace outrider
