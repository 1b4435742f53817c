// SPDX-License-Identifier: GPL-2.0-only
/* A row of MySQL's replica tables has the lines of the corresponding file, in their
order. Both are read into a Record. */
#include "mariadb.h"
#include "sql_class.h"
#include "rpl_mi.h"
#include "slave.h"

#include "replica.h"

#include <fstream>

#include "mysql5/files.h"
#include "mysql5/gtid/mode.h"
#include "mysql5/gtid/store.h"

#ifdef HAVE_REPLICATION

namespace outrider {
namespace mysql5 {

namespace {

using Record = Sql::Row;

// Places in the three kinds of record.
constexpr size_t kHost = 3, kAutoPosition = 22, kSettingsChannel = 23;
constexpr size_t kAppliedFile = 3, kWorkers = 6, kAppliedChannel = 8;
constexpr size_t kWorkersFile = 3;

std::string field(const Record &record, size_t place) {
  return place < record.size() ? record[place] : "";
}

Record read_record(const std::string &path) {
  std::ifstream file(path);
  Record lines;
  for (std::string line; getline(file, line);) lines.push_back(line);
  return lines;
}

std::vector<Record> rows_of(Sql &sql, const std::string &query) {
  return sql.attempt(query) ? sql.rows : std::vector<Record>();
}

std::vector<Record> settings_in_table(Sql &sql) {
  return rows_of(sql, "SELECT * FROM mysql.slave_master_info WHERE Host <> ''");
}

std::vector<Record> positions_in_table(Sql &sql) {
  return rows_of(sql, "SELECT * FROM mysql.slave_relay_log_info");
}

/** A file's name, and after it an offset. Longer numbers are later ones. */
std::tuple<size_t, std::string, uint64_t> position_at(const Record &record,
                                                      size_t place) {
  const std::string file = field(record, place);
  return std::make_tuple(file.size(), file,
                         strtoull(field(record, place + 1).c_str(), nullptr, 10));
}

std::vector<Record> workers_in_files(const std::string &positions,
                                     const Record &applied) {
  const size_t name = positions.rfind('/') + 1;
  const std::string stem =
      positions.substr(0, name) + "worker-" + positions.substr(name) + '.';
  std::vector<Record> workers;
  for (int i = 1; i <= atoi(field(applied, kWorkers).c_str()); i++)
    workers.push_back(read_record(stem + std::to_string(i)));
  return workers;
}

std::vector<Record> workers_in_table(Sql &sql, const Record &applied) {
  std::string query = "SELECT * FROM mysql.slave_worker_info";
  if (applied.size() > kAppliedChannel)
    query += " WHERE Channel_name = " + literal(applied[kAppliedChannel]);
  return rows_of(sql, query);
}

void check_workers(Report &report, const Record &applied,
                   const std::vector<Record> &workers) {
  if (!atoi(field(applied, kWorkers).c_str())) return;
  for (const Record &worker : workers)
    if (position_at(worker, kWorkersFile) > position_at(applied, kAppliedFile))
      return report.refuse(
          "one of the replica's workers is past the position that they all have reached",
          "STOP SLAVE; START SLAVE UNTIL SQL_AFTER_MTS_GAPS; (and wait until it stops)");
}

std::string file_for(const char *standard, const std::string &channel) {
  std::string lower_case = channel;
  for (char &letter : lower_case) letter = char(tolower(uint8_t(letter)));
  LEX_CSTRING suffix = {lower_case.c_str(), lower_case.size()};
  char name[FN_REFLEN];
  create_logfile_name_with_suffix(name, sizeof name, standard, false, &suffix);
  return resolve(name, ".");
}

void write_record(const std::string &path, const Record &record) {
  std::string text;
  for (const std::string &line : record) text += line + '\n';
  if (!exists(path)) write_durably(path, text);
}

void carry_gtids_over(Sql &sql) try {
  std::string text;
  for (const Record &range : rows_of(
           sql,
           "SELECT source_uuid, interval_start, interval_end FROM mysql.gtid_executed"))
    text += range[0] + ':' + range[1] + '-' + range[2] + ',';
  if (!text.empty()) gtid::save_inherited(gtid::Set::parse(text));
} catch (const Damaged &) {
  throw Failure("mysql.gtid_executed has a row that is no range of GTIDs");
}

}  // namespace

void check_replica(const Check &check) {
  Report &report = check.report;
  // With GTIDs the replica skips what it has, wherever its workers were.
  if (!report.visit("Replication") || gtid::settings.wants_gtids) return;
  std::vector<Record> connections = {
      read_record(resolve(master_info_file, check.real_directory))};
  if (check.has_data)
    for (const Record &row : settings_in_table(check.sql)) connections.push_back(row);
  for (const Record &settings : connections)
    if (!field(settings, kHost).empty() && atoi(field(settings, kAutoPosition).c_str()))
      report.refuse("the replica finds its position by GTIDs, but gtid_mode is not ON",
                    "STOP SLAVE; CHANGE MASTER TO MASTER_AUTO_POSITION = 0;");

  const std::string positions = resolve(relay_log_info_file, check.real_directory);
  const Record applied = read_record(positions);
  check_workers(report, applied, workers_in_files(positions, applied));
  if (check.has_data)
    for (const Record &row : positions_in_table(check.sql))
      check_workers(report, row, workers_in_table(check.sql, row));
}

void carry_replication_over(Sql &sql) {
  carry_gtids_over(sql);
  Record channels;
  for (const Record &settings : settings_in_table(sql)) {
    const std::string channel = field(settings, kSettingsChannel);
    write_record(file_for(master_info_file, channel), settings);
    if (!channel.empty()) channels.push_back(channel);
  }
  for (const Record &applied : positions_in_table(sql)) {
    const std::string channel = field(applied, kAppliedChannel);
    if (exists(file_for(master_info_file, channel)))
      write_record(file_for(relay_log_info_file, channel), applied);
  }
  std::string list = resolve(master_info_file, ".");
  if (!channels.empty())
    write_record(list.insert(list.rfind('/') + 1, "multi-"), channels);
}

}  // namespace mysql5
}  // namespace outrider

#endif
