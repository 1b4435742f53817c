// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log.h"

#include "active_file.h"

#include <atomic>

#include "carried_file.h"
#include "binlog/error_action.h"
#include "binlog/idle.h"
#include "binlog/worker.h"
#include "marker.h"
#include "redo.h"

namespace outrider {
namespace carry {

my_bool enabled;
RedoLog *redo_log;

namespace {

std::mutex active_mutex;
std::shared_ptr<CarriedFile> active;
/** As on disk, once a file has been started. */
Marker marker;
std::atomic<size_t> syncs;
bool on_other_volume;

Worker syncer("binlog_syncer", [] {
  if (const std::shared_ptr<CarriedFile> file = active_file()) {
    file->settle();
    syncs++;
  }
  return std::chrono::seconds(1);
});

void set_active(std::shared_ptr<CarriedFile> file) {
  const std::lock_guard<std::mutex> lock(active_mutex);
  binlog::failures_are_fatal = file != nullptr;
  active.swap(file);
}

/** @return what went wrong, or null if the file is now the active one's to close */
const char *adopt(int file, const char *name, uint64_t header_end) {
  on_other_volume = !redo_log->shares_volume_with(file);
  if (on_other_volume)
    return "the binary log and the redo log are on different file systems, and the "
           "binary log must be whole if the other is lost";
  if (!marker.is_valid()) {
    marker = Marker::read();
    if (marker.state == Marker::kNewer) return "its marker file is of a newer format";
    // The sequence of an earlier run may be in redo still.
    if (marker.is_valid()) marker.state = Marker::kIdle;
  }
  if (marker.state != Marker::kCarrying)
    if (const int error = marker.advance(Marker::kCarrying)) return strerror(error);

  Identity identity{marker.lineage, marker.sequence, 0};
  if (const int error =
          read_header_checksum(file, name, &marker.key, identity.header_checksum))
    return strerror(error);
  set_active(std::make_shared<CarriedFile>(file, identity, marker.key, header_end));
  return nullptr;
}

}  // namespace

size_t background_syncs() { return syncs; }

std::shared_ptr<CarriedFile> active_file() {
  const std::lock_guard<std::mutex> lock(active_mutex);
  return active;
}

void settle() {
  const std::shared_ptr<CarriedFile> file = active_file();
  if (!file) return;
  file->settle();
  // That, and the last commits' own records, without which only the binary log could
  // decide them.
  ha_flush_logs();
}

void after_turning_off() {
  // The switch is off all the same, and setting it again goes on with the wait.
  if (redo_log && !redo_log->leave_records_behind()) current_thd->send_kill_message();
}

void start_file(const char *name, uint64_t header_end) {
  // Without InnoDB no commit has two syncs to save.
  if (!redo_log) return report_idle("binlog_in_redo", "InnoDB is off or read-only");
  const int file = open(name, O_RDWR | O_CLOEXEC);
  const char *reason = file < 0 ? strerror(errno) : adopt(file, name, header_end);
  if (!reason) return;
  if (file >= 0) close(file);
  report_idle("binlog_in_redo", reason);
}

bool is_on_other_volume() { return on_other_volume; }

void retire_file(bool another_follows) {
  on_other_volume = false;
  const std::shared_ptr<CarriedFile> file = active_file();
  if (file) {
    file->release_reserve();
    file->sync();
    file->settle();
    set_active(nullptr);
  }
  if (marker.state != Marker::kCarrying) return;
  const bool carries_on = another_follows && enabled;
  if (const int error = marker.advance(carries_on ? Marker::kCarrying : Marker::kIdle))
    binlog::abort_server("update the marker file of", error);
}

// Without the thread, checkpoints and the limit on unsynced bytes still bring syncs.
void sync_soon() { syncer.wake(); }

void stop_syncer() { syncer.stop(); }

void before_checkpoint(uint64_t lsn) {
  const std::shared_ptr<CarriedFile> file = active_file();
  if (!file) return;
  file->write_up_to(lsn);
  if (file->needs_sync(lsn)) file->sync();
}

}  // namespace carry
}  // namespace outrider
