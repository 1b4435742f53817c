// SPDX-License-Identifier: GPL-2.0-only
/* The commit path with binlog_in_redo.

The problem. A durable commit must survive in two places, InnoDB and the binary log, and
after a crash both must agree on it. Upstream syncs the redo log to make the transaction's
prepare durable, and then syncs the binary log, which decides that it is committed. The
second sync cannot begin before the first has ended.

The idea. The redo log is sequential, so one sync of it covers everything before. If the
binary log's bytes are appended to the redo log behind the prepares, that one sync makes
both durable. We say that the redo log carries those bytes. The binary log is still
written at once, for its readers, but it is synced later, in the background. After a
crash, replay.cc copies the carried bytes back before upstream's recovery reads the log.

An example. Sessions A and B commit together, while the binary log ends at 5000.

  1. Each prepares in InnoDB, and defer_prepare_sync() spares it the sync.
  2. A leads the group. Under LOCK_log, begin_group() finds that the group may be carried.
     Upstream writes both transactions' events, 700 bytes, which the writer collects in
     memory.
  3. finish_group() appends one record to the redo log: "these 700 bytes belong at 5000".
  4. A gives up LOCK_log and syncs the redo log. This is the moment of commit. Meanwhile
     C and D prepare, and queue up as the next group.
  5. A writes the 700 bytes to the binary log, and takes LOCK_log again. Only now do
     replicas and SHOW MASTER STATUS see the position 5700.
  6. Upstream commits A and B in InnoDB, in the log's order, with no further sync.

A crash before step 4 ends leaves no whole record, so recovery rolls A and B back. A crash
after it leaves the record, so recovery restores the events and commits both.

The order of syncs rests on three rules, which carried_file.h keeps:

  - No byte reaches the binary log before its record is durable. Otherwise the log could
    name a transaction whose prepare was lost.
  - Everything before a record's offset is synced or in an earlier record, so replay
    leaves no hole.
  - No checkpoint of InnoDB passes a record whose bytes are not yet synced in the log.

A group that cannot be carried, for a reason in Fallback, takes upstream's path. Its
prepares may have been spared their sync in step 1, so begin_group() makes up for that
before the first byte is written. format/record.h states the record's layout. */
#include "mariadb.h"
#include "sql_class.h"
#include "debug_sync.h"
#include "log.h"
#include "sql_parse.h"

#include "group.h"

#include <atomic>

#include "active_file.h"
#include "carried_file.h"
#include "binlog/idle.h"
#include "binlog/writer.h"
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
uint64_t bytes_being_synced;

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

/** performance_schema knows the log by upstream's descriptor, and we write through
 * another. */
void write_observed(CarriedFile &file, uint64_t lsn, File upstreams, size_t bytes) {
#ifdef HAVE_PSI_FILE_INTERFACE
  PSI_file_locker_state state;
  if (PSI_file_locker *locker = PSI_FILE_CALL(get_thread_file_descriptor_locker)(
          &state, upstreams, PSI_FILE_WRITE)) {
    PSI_FILE_CALL(start_file_wait)(locker, bytes, __FILE__, __LINE__);
    file.write_up_to(lsn);
    return PSI_FILE_CALL(end_file_wait)(locker, bytes);
  }
#endif
  file.write_up_to(lsn);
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

uint64_t unpublished_bytes() { return bytes_being_synced; }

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
      binlog::collect_writes(&collected);
      return;
    }
  }
  count_fallback(fallback);
  // Now, because a full cache is written out before the group is complete.
  const uint64_t lsn = deferred_lsn;
  if (!lsn || lsn <= redo_log->synced_lsn()) return;
  const binlog::LeaderAway away;
  redo_log->sync(lsn);
}

bool finish_group(IO_CACHE *log) {
  std::shared_ptr<CarriedFile> file;
  file.swap(collecting_for);
  if (!file) return false;
  binlog::collect_writes(nullptr);
  if (collected.empty()) return true;

  bytes_being_synced = collected.size();
  const uint64_t lsn = file->carry(log->pos_in_file - collected.size(), collected);
  {
    const binlog::LeaderAway away;
    DEBUG_SYNC(current_thd, "binlog_in_redo_before_sync");
    DBUG_EXECUTE_IF("binlog_in_redo_crash_before_sync", DBUG_SUICIDE(););
    redo_log->sync(lsn);
    DBUG_EXECUTE_IF("binlog_in_redo_crash_before_write", DBUG_SUICIDE(););
    write_observed(*file, lsn, log->file, bytes_being_synced);
    DBUG_EXECUTE_IF("binlog_in_redo_crash_before_publish", DBUG_SUICIDE(););
    sync_soon();
  }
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
