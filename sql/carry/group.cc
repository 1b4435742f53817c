// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "debug_sync.h"
#include "log.h"
#include "sql_parse.h"

#include "group.h"

#include <atomic>

#include "active_file.h"
#include "carried_file.h"
#include "durability/idle.h"
#include "durability/written_end.h"
#include "redo.h"
#include "replay.h"
#include "show_value.h"
#include "upstream_server.h"

namespace outrider {
namespace carry {

namespace {

/** Checksums can add a fifth. A mini-transaction must stay well below 1 MiB, and within
the margin that make_room() leaves in the smallest redo log. */
constexpr uint64_t kMostCachedBytes = uint64_t{200} << 10;
/** Carried events are written twice, and bring checkpoints sooner. For larger commits
that can cost more than the sync that it saves. */
constexpr uint64_t kMostBytesPerCommit = uint64_t{8} << 10;

/** No prepare whose sync was left to us ends later. */
std::atomic<uint64_t> deferred_lsn;

// All guarded by LOCK_log.
ulonglong groups_carried, bytes_carried, fallbacks[kNone];
/** Set while the cache's writes go to `collected`. */
std::shared_ptr<CarriedFile> collecting_for;
std::string collected;
int (*write_to_file)(IO_CACHE *, const uchar *, size_t);
bool leader_is_away;
uint64_t bytes_being_synced;

mysql_cond_t *leader_returned() {
  static mysql_cond_t condition;
  static const int initialised = mysql_cond_init(0, &condition, nullptr);
  (void)initialised;
  return &condition;
}

/** Runs the work without LOCK_log, and lets no other writer in. */
template <class Work>
void outside_lock_log(Work work) {
  leader_is_away = true;
  mysql_mutex_unlock(mysql_bin_log.get_log_lock());
  work();
  mysql_mutex_lock(mysql_bin_log.get_log_lock());
  leader_is_away = false;
  mysql_cond_broadcast(leader_returned());
}

int collect_or_write(IO_CACHE *log, const uchar *bytes, size_t count) {
  DBUG_ASSERT(!leader_is_away);
  if (!collecting_for) return write_to_file(log, bytes, count);
  collected.append(reinterpret_cast<const char *>(bytes), count);
  // Events' positions and encryption depend on it.
  log->pos_in_file += count;
  log->seek_not_done = 1;
  return 0;
}

bool is_fully_durable() { return sync_binlog_period == 1 && redo_log->is_durable(); }

bool writes_to_other_engine(const THD_TRANS &transaction) {
  for (Ha_trx_info *engine = transaction.ha_list; engine; engine = engine->next())
    if (engine->is_trx_read_write() && engine->ht() != upstream::binlog() &&
        !upstream::is_innodb(*engine->ht()))
      return true;
  return false;
}

Fallback fallback_of_file(CarriedFile &file, uint64_t offset, uint64_t cached_bytes,
                          size_t commits) {
  if (!is_fully_durable()) return kSettings;
  if (cached_bytes > std::min(kMostCachedBytes, commits * kMostBytesPerCommit))
    return kSize;
  const uint64_t most_bytes = 2 * cached_bytes;
  if (!file.can_carry(offset, most_bytes)) return kBacklog;
  return file.reserve(offset, most_bytes) ? kNone : kSpace;
}

}  // namespace

SHOW_VAR counters[] = {show_value<background_syncs>("background_syncs"),
                       {"bytes_carried", &bytes_carried, SHOW_ULONGLONG},
                       {"bytes_restored", &bytes_restored, SHOW_ULONGLONG},
                       {"fallbacks_backlog", &fallbacks[kBacklog], SHOW_ULONGLONG},
                       {"fallbacks_ddl", &fallbacks[kDdl], SHOW_ULONGLONG},
                       {"fallbacks_engine", &fallbacks[kEngine], SHOW_ULONGLONG},
                       {"fallbacks_galera", &fallbacks[kGalera], SHOW_ULONGLONG},
                       {"fallbacks_settings", &fallbacks[kSettings], SHOW_ULONGLONG},
                       {"fallbacks_size", &fallbacks[kSize], SHOW_ULONGLONG},
                       {"fallbacks_space", &fallbacks[kSpace], SHOW_ULONGLONG},
                       {"fallbacks_volume", &fallbacks[kVolume], SHOW_ULONGLONG},
                       {"fallbacks_xa", &fallbacks[kXa], SHOW_ULONGLONG},
                       {"groups_carried", &groups_carried, SHOW_ULONGLONG},
                       {nullptr, nullptr, SHOW_UNDEF}};

Fallback fallback_of_transaction(THD *thd) {
  if (WSREP_ON) return kGalera;
  const enum_sql_command command = thd->lex->sql_command;
  if (thd->transaction->xid_state.is_explicit_XA() || command == SQLCOM_XA_COMMIT ||
      command == SQLCOM_XA_ROLLBACK)
    return kXa;
  if (sql_command_flags[command] & CF_AUTO_COMMIT_TRANS) return kDdl;
  if (writes_to_other_engine(thd->transaction->all) ||
      writes_to_other_engine(thd->transaction->stmt))
    return kEngine;
  return kNone;
}

/* Any answer is safe: a transaction reaches the log only through begin_group(), and one
that has nothing to log is synced by its own commit. A wrong yes delays other groups. */
bool defer_prepare_sync(THD *thd, uint64_t lsn) {
  if (!enabled || !thd || !active_file() || !is_fully_durable() ||
      fallback_of_transaction(thd) != kNone || cached_bytes(thd) > kMostBytesPerCommit)
    return false;
  uint64_t latest = deferred_lsn;
  while (latest < lsn && !deferred_lsn.compare_exchange_weak(latest, lsn)) {
  }
  return true;
}

void before_group() {
  if (enabled && redo_log) redo_log->make_room();
}

void intercept_writes(IO_CACHE *log) {
  write_to_file = log->write_function;
  log->write_function = collect_or_write;
}

void wait_for_group(const MYSQL_BIN_LOG *log) {
  while (log == &mysql_bin_log && leader_is_away)
    mysql_cond_wait(leader_returned(), mysql_bin_log.get_log_lock());
}

uint64_t unpublished_bytes(const MYSQL_BIN_LOG *log) {
  return log == &mysql_bin_log ? bytes_being_synced : 0;
}

void count_fallback(Fallback fallback) {
  if (is_on_other_volume())
    fallback = kVolume;
  else if (!active_file())
    return;
  if (fallbacks[fallback]++) return;
  if (fallback == kGalera) report_idle("binlog_in_redo", "this is a Galera node");
  if (fallback == kSettings)
    report_idle("binlog_in_redo",
                "it needs sync_binlog=1, innodb_flush_log_at_trx_commit=1 and a redo log "
                "that is synced to a disk");
}

void begin_group(IO_CACHE *log, Fallback fallback, uint64_t cached_bytes,
                 size_t commits) {
  if (std::shared_ptr<CarriedFile> file = active_file()) {
    if (fallback == kNone)
      fallback = fallback_of_file(*file, my_b_tell(log), cached_bytes, commits);
    if (fallback == kNone) {
      collecting_for = std::move(file);
      return;
    }
  }
  count_fallback(fallback);
  // Now, because a full cache is written out before the group is complete.
  const uint64_t lsn = deferred_lsn;
  if (lsn && lsn > redo_log->synced_lsn())
    outside_lock_log([lsn] { redo_log->sync(lsn); });
}

bool finish_group(IO_CACHE *log) {
  std::shared_ptr<CarriedFile> file;
  file.swap(collecting_for);
  if (!file) return false;
  if (collected.empty()) return true;

  bytes_being_synced = collected.size();
  const uint64_t lsn = file->carry(log->pos_in_file - collected.size(), collected);
  outside_lock_log([&] {
    DEBUG_SYNC(current_thd, "binlog_in_redo_before_sync");
    DBUG_EXECUTE_IF("binlog_in_redo_crash_before_sync", DBUG_SUICIDE(););
    redo_log->sync(lsn);
    DBUG_EXECUTE_IF("binlog_in_redo_crash_before_write", DBUG_SUICIDE(););
    file->write_up_to(lsn);
    DBUG_EXECUTE_IF("binlog_in_redo_crash_before_publish", DBUG_SUICIDE(););
    sync_soon();
  });
  binlog::note_written(log->pos_in_file);
  groups_carried++;
  bytes_carried += bytes_being_synced;
  bytes_being_synced = 0;
  return true;
}

void note_flush(IO_CACHE *log, bool synced) {
  if (const std::shared_ptr<CarriedFile> file = active_file())
    file->note_flush(log->pos_in_file, synced);
}

}  // namespace carry
}  // namespace outrider
