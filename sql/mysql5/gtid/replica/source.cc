// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "rpl_mi.h"

#include "source.h"

#include <algorithm>
#include <fstream>
#include <mutex>
#include <random>
#include <sstream>

#include "mysql5/gtid/hooks.h"
#include "mysql5/mode.h"

#ifdef HAVE_REPLICATION

namespace outrider {
namespace gtid {

namespace {

const char kKey[] = "outrider_position_v1=";
constexpr int kUuidLine = 19, kAutoPositionLine = 23;
constexpr int kOffsetBits = 36;
constexpr uint32_t kPositionDomains = 0xf0000000;

struct Origin {
  Uuid uuid;
  /** The position_domain() of the first connection that brought its transactions. */
  uint32_t connection;
};

std::mutex origins_mutex;
std::vector<Origin> origins;
std::atomic<bool> has_shared_origin;

/** It differs from run to run, so that an old relay log is found out. */
uint32_t first_domain() {
  static const uint32_t first = 0x80000000 | std::random_device()() >> 3;
  return first;
}

struct Row {
  uint64_t id, number;
};

Row last_row(const Master_info &connection) {
  rpl_slave_state &state = *rpl_global_gtid_slave_state;
  const uint32 domain = position_domain(connection);
  Row last = {0, 0};
  mysql_mutex_lock(&state.LOCK_slave_state);
  if (const auto *rows = reinterpret_cast<rpl_slave_state::element *>(my_hash_search(
          &state.hash, reinterpret_cast<const uchar *>(&domain), sizeof domain)))
    for (const auto *row = rows->list; row; row = row->next)
      if (row->sub_id > last.id) last = {row->sub_id, row->seq_no};
  mysql_mutex_unlock(&state.LOCK_slave_state);
  return last;
}

/** @return whether the committed position is not the one that relay-log.info has */
bool take_committed_position(Master_info *connection) {
  Relay_log_info &applier = connection->rli;
  const Row row = last_row(*connection);
  const std::string known = applier.group_master_log_name[0]
                                ? applier.group_master_log_name
                                : connection->master_log_name;
  if (row.id <= connection->source->stale_row || known.empty()) return false;
  // After a clean shutdown the file may be ahead, by events that are in no transaction.
  if (!connection->source->is_running && applier.group_master_log_name[0] &&
      position_number(known.c_str(), applier.group_master_log_pos) >= row.number)
    return false;
  snprintf(applier.group_master_log_name, sizeof applier.group_master_log_name, "%s.%06u",
           known.substr(0, known.rfind('.')).c_str(),
           unsigned(row.number >> kOffsetBits));
  applier.group_master_log_pos = row.number & ((uint64_t{1} << kOffsetBits) - 1);
  return true;
}

/** Upstream saves relay-log.info before master.info. After a crash between the two,
nothing else would say that the relay logs were given up. */
void mark_running(Master_info *connection) {
  connection->source->is_running = true;
  // Upstream repeats these steps at once, and reports their failure.
  reinit_io_cache(&connection->file, WRITE_CACHE, 0, false, true);
  flush_master_info(connection, false, false);
  my_sync(connection->fd, MYF(0));
}

void fetch_again(Master_info *connection) {
  Relay_log_info &applier = connection->rli;
  strmake_buf(connection->master_log_name, applier.group_master_log_name);
  connection->master_log_pos =
      std::max<ulonglong>(BIN_LOG_HEADER_SIZE, ulonglong{applier.group_master_log_pos});
  strmake_buf(applier.group_relay_log_name, applier.relay_log.get_log_fname());
  strmake_buf(applier.event_relay_log_name, applier.relay_log.get_log_fname());
  applier.group_relay_log_pos = applier.event_relay_log_pos = BIN_LOG_HEADER_SIZE;
  connection->source->is_between_groups = true;
  counters.positions_recovered++;
}

}  // namespace

std::shared_ptr<Source> new_source() { return std::make_shared<Source>(); }

uint32_t domain_of(const Uuid &uuid, const Master_info &connection) {
  const uint32_t bringer = position_domain(connection);
  const std::lock_guard<std::mutex> lock(origins_mutex);
  size_t place = 0;
  while (place < origins.size() && origins[place].uuid != uuid) place++;
  if (place == origins.size()) origins.push_back({uuid, bringer});
  if (origins[place].connection != bringer) has_shared_origin = true;
  return first_domain() + uint32_t(place);
}

bool find_origin(uint32_t domain, Uuid *origin) {
  const std::lock_guard<std::mutex> lock(origins_mutex);
  const uint32_t place = domain - first_domain();
  if (place >= origins.size()) return false;
  *origin = origins[place].uuid;
  return true;
}

bool connections_overlap() { return has_shared_origin; }

uint32_t position_domain(const Master_info &connection) {
  const LEX_CSTRING &name = connection.cmp_connection_name;
  return kPositionDomains | (name.length ? my_checksum(0, name.str, name.length) : 0);
}

uint64_t position_number(const char *file, uint64_t offset) {
  const char *dot = strrchr(file, '.');
  const uint64_t number = dot ? strtoull(dot + 1, nullptr, 10) : 0;
  const bool fits = dot && !(number >> (64 - kOffsetBits)) && !(offset >> kOffsetBits);
  return fits ? number << kOffsetBits | offset : 0;
}

void start_afresh(Master_info *connection) {
  Source &source = *connection->source;
  source.retrieved = Set();
  source.is_torn = false;
  source.skips_incident = false;
  source.is_between_groups = true;
  source.stale_row = last_row(*connection).id;
}

void load_source(Master_info *connection, const char *master_info) {
  if (!mysql5::is_57()) return;
  Source &source = *connection->source;
  start_afresh(connection);
  source.is_running = false;
  if (!connection->host[0]) source.auto_position = false;
  std::ifstream file(master_info);
  std::string line;
  for (int number = 1; getline(file, line) && line != "END_MARKER"; number++) {
    // MySQL and earlier releases stop reading at any event.
    if (number == 1) source.is_between_groups = source.auto_position = false;
    if (number == kUuidLine) source.uuid = line;
    if (number == kAutoPositionLine) source.auto_position = atoi(line.c_str()) == 1;
    if (number > kAutoPositionLine && line.rfind(kKey, 0) == 0)
      source.is_between_groups = bool(std::istringstream(line.substr(strlen(kKey))) >>
                                      source.stale_row >> source.is_running);
  }
  // The ids begin again after SET GLOBAL gtid_slave_pos.
  source.stale_row = std::min(source.stale_row, last_row(*connection).id);
  if (is_on()) {
    connection->master_supports_gtid = false;
    connection->using_gtid = Master_info::USE_GTID_NO;
  }
}

void recover_position(Master_info *connection) {
  if (!mysql5::is_57() || connection->using_gtid != Master_info::USE_GTID_NO) return;
  Source &source = *connection->source;
  const bool has_moved = take_committed_position(connection);
  if (has_moved && !source.is_running) mark_running(connection);
  // With GTIDs the position moves on, but no row says so.
  if (is_on()) source.stale_row = last_row(*connection).id;
  if (is_on() || has_moved || source.is_running || connection->rli.is_relay_log_recovery)
    fetch_again(connection);
  source.is_running = false;
}

void begin_position(Master_info *connection) {
  if (!mysql5::is_57() || !connection->master_log_name[0]) return;
  // A later start may discard the relay logs, and then goes on from here.
  strmake_buf(connection->rli.group_master_log_name, connection->master_log_name);
  connection->rli.group_master_log_pos = connection->master_log_pos;
}

const char *auto_position_line(const Master_info &connection) {
  return connection.source->auto_position ? "1" : "";
}

std::string source_keys(const Master_info &connection) {
  const Source &source = *connection.source;
  if (!source.is_between_groups || !(is_on() || settings.keeps_safe_position)) return "";
  return kKey + std::to_string(source.stale_row) + (source.is_running ? " 1\n" : " 0\n");
}

void close_source(Master_info *connection) {
  Source &source = *connection->source;
  Relay_log_info &applier = connection->rli;
  if (!source.is_running || source.is_torn || is_on() || !applier.inited ||
      !applier.relay_log.is_open())
    return;
  // If any of this fails, the next start recovers as after a crash.
  if (flush_master_info(connection, true, true) ||
      my_sync(applier.relay_log.get_log_file()->file, MYF(0)) ||
      my_sync(applier.info_fd, MYF(0)))
    return;
  source.is_running = false;
  flush_master_info(connection, false, false);
}

}  // namespace gtid
}  // namespace outrider

#endif
