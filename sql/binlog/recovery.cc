// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "handler.h"
#include "log.h"
#include "mysqld.h"

#include "recovery.h"

#include <fcntl.h>

#include "binlog/reader/trim.h"
#include "idle.h"
#include "durability/length_sync.h"
#include "log_files.h"
#include "reset.h"
#include "binlog/xa/xa_recovery.h"

extern ulong tc_heuristic_recover;

namespace outrider {
namespace binlog {

my_bool trim_torn_tail;
ulonglong tail_bytes_trimmed;

namespace {

/** Exists while a server runs that syncs every write. */
const char kSyncedMarker[] = ".synced";
bool is_marked_synced;
/** Otherwise this start may have left the log and the engines in disagreement. */
bool started_synced;

bool report_damage(const char *name, const TailScan &found) {
  sql_print_error(
      "The binary log '%s' is damaged at position %llu, within committed transactions. "
      "Nothing was cut.",
      name, ulonglong{found.events_end});
  // With any other sync_binlog a power cut alone can do this, and nothing was promised.
  if (!was_fully_synced() || tc_heuristic_recover) return false;
  sql_print_error(
      "Recovery would stop there and could roll back later commits. Restore the file "
      "from a copy; or accept the loss with outrider-binlog-trim --cut-at-damage, and "
      "then rebuild the replicas.");
  return true;
}

bool recover_tail(int file, const char *name) {
  /* Recovery commits what it reads, so that must be what the disk holds. After a killed
  process the cache may be ahead of the disk, and after a failed sync for good. */
  if (my_sync(file, MYF(MY_SYNC_LENGTH))) {
    sql_print_error("Cannot sync the binary log '%s': %s", name, strerror(errno));
    return true;
  }
  posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);

  const TailScan found = scan_tail_with_keys(file);
  switch (found.verdict) {
    case TailScan::kClosed:
    case TailScan::kForeign:
      return false;
    case TailScan::kDamaged:
      return report_damage(name, found);
    case TailScan::kFailed:
      sql_print_error("Cannot read the binary log '%s': %s", name, found.error.c_str());
      return !tc_heuristic_recover;
    case TailScan::kUnreadable:
      sql_print_error("Cannot decrypt the binary log '%s' to recover it. Check its key.",
                      name);
      return !tc_heuristic_recover;
    case TailScan::kSound:
      break;
  }
  const Trimmed trimmed = trim(file, name, found);
  if (trimmed.failed) {
    sql_print_error("Binary log recovery: %s", trimmed.message.c_str());
    return true;
  }
  tail_bytes_trimmed += found.size - found.groups_end;
  if (!trimmed.message.empty())
    sql_print_information("Binary log recovery: %s", trimmed.message.c_str());
  return false;
}

}  // namespace

bool was_fully_synced() { return sync_binlog_period == 1 && has_marker(kSyncedMarker); }

void end_recovery() {
  note_reset(false);
  is_marked_synced = started_synced = trim_torn_tail && sync_binlog_period == 1;
  if (xa::reconcile && !started_synced)
    report_idle("binlog_reconcile_xa",
                "it needs sync_binlog=1 and binlog_trim_torn_tail from the start");
  if (is_marked_synced)
    create_marker(kSyncedMarker);
  else
    remove_marker(kSyncedMarker);
}

void end_synced_run() {
  if (is_marked_synced) remove_marker(kSyncedMarker);
  is_marked_synced = false;
}

void note_sync_period(uint period) {
  if (period != 1) return end_synced_run();
  // That sync has also covered the writes that went without one.
  if (started_synced && !is_marked_synced) {
    is_marked_synced = true;
    create_marker(kSyncedMarker);
  }
}

void remove_cut_bytes(const std::vector<std::string> &logs) {
  for (const std::string &name : logs) unlink(name_of_copy(name).c_str());
}

bool recover_tail() {
  if (!trim_torn_tail) return false;
  const std::vector<std::string> logs = listed_logs();
  if (logs.empty()) return false;
  const char *name = logs.back().c_str();
  int file = open(name, O_RDWR | O_CLOEXEC);
  // A read-only log is fine unless it must be cut. Upstream reports a missing one.
  if (file < 0) file = open(name, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool refused = recover_tail(file, name);
  close(file);
  return refused;
}

}  // namespace binlog
}  // namespace outrider
