// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"

#include "replay.h"

#include "active_file.h"
#include "durability/length_sync.h"
#include "binlog/log_files.h"
#include "format/tail.h"
#include "marker.h"
#include "redo.h"

namespace outrider {
namespace carry {

my_bool discard;
ulonglong bytes_restored;

namespace {

Tail tail;
/** Why the tail was given up, if it was. */
std::string obstacle;

const char kWayOut[] =
    "To start anyway, and lose the last commits from the binary log and perhaps from the "
    "tables, give --binlog-in-redo-discard.";

// These return what stands in the way, or nothing.

std::string write_tail(int file, const std::string &name, const Key &key) {
  uint32_t header_checksum;
  struct stat status;
  if (read_header_checksum(file, name.c_str(), tail.is_encrypted() ? &key : nullptr,
                           header_checksum) ||
      fstat(file, &status))
    return strerror(errno);
  if (header_checksum != tail.log().header_checksum)
    return "it belongs to another log, or the marker file has another key. If a server "
           "has added logs since the crash, take "
           "them out of the index file";
  if (uint64_t(status.st_size) < tail.offset()) return "the file ends before it begins";
  std::string bytes;
  if (!tail.join(bytes)) return "its records do not follow on from each other";
  if (tail.is_encrypted() && apply_key(key, tail.offset(), bytes))
    return "it cannot be decrypted";
  // Even where the bytes match: after a failed sync they may be in the cache alone.
  if (my_pwrite(file, reinterpret_cast<const uchar *>(bytes.data()), bytes.size(),
                tail.offset(), MYF(MY_NABP)) ||
      my_sync(file, MYF(MY_SYNC_LENGTH)))
    return strerror(my_errno);
  bytes_restored = bytes.size();
  sql_print_information("binlog_in_redo: restored %zu bytes of '%s' from position %llu",
                        bytes.size(), name.c_str(), ulonglong{tail.offset()});
  return "";
}

std::string restore(const Marker &marker) {
  if (tail.state() == Record::kNewer)
    return "a newer Outrider wrote it. Use that release";
  if (tail.state() == Record::kMalformed) return "one of its records is malformed";
  if (tail.empty()) return "";
  if (!opt_bin_log) return "log_bin is off. Start with the options that the server had";

  const std::string marker_name = "'" + Marker::path() + "'";
  if (marker.state == Marker::kNewer) return marker_name + " is from a newer Outrider";
  if (!marker.is_valid()) return marker_name + " is missing or unreadable";
  if (marker.lineage != tail.log().lineage || marker.sequence < tail.log().sequence)
    return marker_name + " is another server's, or older than the data";
  if (marker.sequence > tail.log().sequence) return "";

  const std::vector<std::string> logs = binlog::listed_logs();
  if (logs.empty()) return "the index file lists no log";
  const std::string &name = logs.back();
  const int file = open(name.c_str(), O_RDWR | O_CLOEXEC);
  const std::string fault =
      file < 0 ? strerror(errno) : write_tail(file, name, marker.key);
  if (file >= 0) close(file);
  return fault.empty() ? "" : "'" + name + "': " + fault;
}

/** Before XA recovery, which may cut the log on purpose: a second crash must not undo
 * that. */
bool retire(Marker marker) {
  const int error = marker.state == Marker::kCarrying ? marker.advance(Marker::kIdle) : 0;
  if (error)
    sql_print_error("Cannot update '%s': %s", Marker::path().c_str(), strerror(error));
  return !error;
}

}  // namespace

void collect(uint64_t lsn, const uint8_t *record, size_t size) {
  tail.add(lsn, record, size);
}

void replay() {
  const Marker marker = opt_bin_log ? Marker::read() : Marker();
  obstacle = restore(marker);
  if (!obstacle.empty() && discard) {
    sql_print_warning("binlog_in_redo: discarding the binary log's tail: %s",
                      obstacle.c_str());
  } else if (!obstacle.empty()) {
    sql_print_error(
        "The redo log holds the tail of a binary log, which cannot be restored: %s. %s",
        obstacle.c_str(), kWayOut);
    _exit(EXIT_FAILURE);
  }
  if (!retire(marker)) _exit(EXIT_FAILURE);
}

void after_replay() {
  if (!enabled || !opt_bin_log || !obstacle.empty())
    redo_log->leave_records_behind();
  else if (!tail.empty())
    redo_log->sync(redo_log->append({tail.log(), tail.end(), tail.end(), nullptr, 0}));
  tail = Tail();
}

bool refuse_unreplayed_log() {
  const Marker marker = Marker::read();
  if (marker.state != Marker::kCarrying) return false;
  if (discard) return !retire(marker);
  sql_print_error(
      "The binary log's tail may be in InnoDB's redo log, which was not read. Start with "
      "the data directory that crashed, and innodb_force_recovery below 6. %s",
      kWayOut);
  return true;
}

}  // namespace carry
}  // namespace outrider
