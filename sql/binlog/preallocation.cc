// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"
#include "wsrep_on.h"

#include "preallocation.h"

#include "error_action.h"
#include "zero_writer.h"
#include "idle.h"
#include "durability/length_sync.h"
#include "recovery.h"
#include "show_value.h"
#include "writer.h"

namespace outrider {
namespace binlog {

my_bool preallocate;

namespace {

/** Zeros double what is written, which costs larger syncs more than it saves them. */
constexpr uint64_t kLargeSyncBytes = uint64_t{64} << 10;

ZeroWriter zero_writer;
ulonglong syncs_over_zeros, syncs_appending;

/** The active log, if it gets zeros whenever each of its writes is synced. */
std::string padded_name;
uint64_t padded_limit;
std::shared_ptr<PaddedFile> active;
uint64_t synced_end, usual_sync_bytes;

const char *obstacle(bool has_checksums) {
  if (!has_checksums) return "binlog_checksum is NONE";
  if (!trim_torn_tail) return "binlog_trim_torn_tail is OFF";
  if (WSREP_ON) return "Galera's state transfers copy the active log";
  return nullptr;
}

void say_once(const char *reason) { report_idle("binlog_preallocate", reason); }

void resume() {
  const int file = open(padded_name.c_str(), O_RDWR | O_CLOEXEC);
  if (file >= 0)
    active = std::make_shared<PaddedFile>(file, padded_name, padded_limit);
  else
    say_once(strerror(errno));
}

/** @return whether that failed */
bool trim() {
  const int error = active->trim(written_end());
  if (!error) {
    active.reset();
    return false;
  }
  sql_print_error("Cannot cut the zeros from '%s': %s", active->name.c_str(),
                  strerror(error));
  on_failure("shorten", error);
  return true;
}

size_t bytes_written() { return zero_writer.bytes_written; }
size_t pauses_for_space() { return zero_writer.pauses_for_space; }

}  // namespace

SHOW_VAR preallocation_counters[] = {
    show_value<bytes_written>("bytes_written"),
    show_value<pauses_for_space>("pauses_for_space"),
    {"syncs_appending", &syncs_appending, SHOW_ULONGLONG},
    {"syncs_over_zeros", &syncs_over_zeros, SHOW_ULONGLONG},
    {nullptr, nullptr, SHOW_UNDEF}};

bool start_padding(const char *name, bool has_checksums, ulong max_size) {
  active.reset();
  padded_name.clear();
  synced_end = 0;
  if (!preallocate) return false;
  if (const char *reason = obstacle(has_checksums)) {
    say_once(reason);
    return false;
  }
  padded_name = name;
  padded_limit = max_size;
  return true;
}

bool is_over_zeros() { return active && written_end() <= active->ready_end; }

void note_flush(IO_CACHE *log, bool synced) {
  if (padded_name.empty()) return;
  // Recovery can tell a torn overwrite from damage only if just one write was unsynced.
  if (!synced || sync_binlog_period != 1) {
    if (active || !synced_end) say_once("sync_binlog is not 1");
    synced_end = written_end();
    stop_padding(log, true);
    return;
  }
  if (!active) resume();
  if (!active) return;
  const uint64_t end = active->end = written_end();
  const bool is_header = !synced_end;
  if (!is_header) (is_over_zeros() ? syncs_over_zeros : syncs_appending)++;
  // Capped, so that one huge transaction among small ones is soon forgotten.
  const uint64_t bytes = std::min(end - synced_end, 4 * kLargeSyncBytes);
  usual_sync_bytes = (7 * usual_sync_bytes + bytes) / 8;
  synced_end = end;
  if (usual_sync_bytes < kLargeSyncBytes && active->wants_zeros() &&
      !zero_writer.request(active))
    say_once("its thread cannot be started");
}

bool stop_padding(IO_CACHE *log, bool sync) {
  if (!active) return false;
  // Whatever fails here fails again when the cache is closed, and is reported there.
  flush_io_cache(log);
  if (trim()) return true;
  if (!sync || !my_sync(log->file, MYF(MY_WME | MY_SYNC_LENGTH))) return false;
  on_failure("sync", errno);
  return true;
}

void stop_zero_writer() { zero_writer.stop(); }

}  // namespace binlog
}  // namespace outrider
