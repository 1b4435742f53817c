// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "store.h"

#include <algorithm>

#include "binlog/log_files.h"
#include "format/events.h"
#include "ledger.h"
#include "mode.h"
#include "mysql5/files.h"

namespace outrider {
namespace gtid {

namespace {

using mysql5::Failure;

// The server runs in its data directory.
const char kSavedFile[] = "./outrider_gtids", kUuidFile[] = "./auto.cnf";
constexpr size_t kLongestFile = size_t{1} << 30;

/** Guards the file and the two lists. It comes before the ledger's mutex. */
std::mutex file_mutex;
std::vector<RunningStatement> running, interrupted;

struct Contents {
  bool has_head = false;
  Set head;
  /** Of the whole groups. */
  Set gtids;
};

Contents read_log(const std::string &log, bool needs_groups) try {
  Contents contents;
  Framing framing;
  Gtid current = {};
  const std::string fault = binlog::walk_log(log, [&](const Event &event) {
    const Framing::Place place = framing.add(event);
    if (event.type() == binlog::kMysqlHead) {
      contents.has_head = true;
      contents.head = Set::decode(body_of(event));
      return needs_groups;
    }
    if (place.opens)
      current = event.type() == binlog::kMysqlGtid ? gtid_in(event) : Gtid{};
    if (place.closes && current.number) contents.gtids += current;
    return contents.has_head || !place.is_in_group;
  });
  if (!fault.empty()) throw Failure("cannot read the GTIDs in '" + log + "': " + fault);
  return contents;
} catch (const Damaged &) {
  throw Failure("the binary log '" + log + "' has a malformed GTID event");
}

Set logged_in(const std::vector<std::string> &logs) {
  for (auto log = logs.rbegin(); log != logs.rend(); ++log) {
    const Contents contents = read_log(*log, true);
    if (contents.has_head) return contents.head + contents.gtids;
  }
  return {};
}

Uuid own_uuid() try {
  if (mysql5::exists(kUuidFile))
    return uuid_in_options(mysql5::read_start(kUuidFile, kLongestFile));
  Uuid uuid;
  my_uuid(uuid.data());
  mysql5::write_durably(kUuidFile, "[auto]\nserver-uuid=" + text_of(uuid) + '\n');
  return uuid;
} catch (const Damaged &) {
  throw Failure("auto.cnf has no valid server-uuid. Correct it, or delete the file");
}

Saved read_saved() try {
  if (!mysql5::exists(kSavedFile)) return {};
  return Saved::parse(mysql5::read_start(kSavedFile, kLongestFile));
} catch (const Damaged &) {
  throw Failure("outrider_gtids is damaged, or from a newer Outrider than this one");
}

template <typename Condition>
void forget_statements(Condition is_over) {
  for (std::vector<RunningStatement> *list : {&running, &interrupted})
    list->erase(std::remove_if(list->begin(), list->end(), is_over), list->end());
}

void forget_executed_statements() {
  forget_statements([](const RunningStatement &statement) {
    return ledger().is_executed(statement.gtid);
  });
}

/** Under file_mutex. */
void write(const Set &executed = {}) {
  forget_executed_statements();
  Saved saved = ledger().to_save();
  saved.executed = executed;
  saved.running = running;
  mysql5::write_durably(kSavedFile, saved.text());
}

}  // namespace

bool read_head(const std::string &log, Set *head) {
  const Contents contents = read_log(log, false);
  *head = contents.head;
  return contents.has_head;
}

Set oldest_head(const std::vector<std::string> &logs) {
  Set head;
  for (const std::string &log : logs)
    if (read_head(log, &head)) return head;
  return {};
}

void load_ledger() {
  std::vector<std::string> logs = binlog::listed_logs();
  // Upstream too goes on if old logs were deleted by hand.
  logs.erase(logs.begin(), std::find_if(logs.begin(), logs.end(), mysql5::exists));
  const Saved saved = read_saved();
  ledger().load(own_uuid(), logged_in(logs), saved);
  ledger().set_oldest_head(oldest_head(logs));
  const std::lock_guard<std::mutex> lock(file_mutex);
  running = interrupted = saved.running;
  write();
}

void save_ledger() {
  const std::lock_guard<std::mutex> lock(file_mutex);
  write();
}

void save_for_shutdown() {
  const std::lock_guard<std::mutex> lock(file_mutex);
  write(ledger().executed());
}

void forget_everything() {
  const std::lock_guard<std::mutex> lock(file_mutex);
  mysql5::write_durably(kSavedFile, Saved().text());
  running.clear();
  interrupted.clear();
  ledger().reset();
}

void save_inherited(const Set &executed) {
  mysql5::write_durably(kSavedFile, Saved{{}, executed, {}, {}}.text());
}

bool take_back(const std::vector<Gtid> &lost) try {
  if (!is_on() || lost.empty()) return false;
  for (const Gtid &gtid : lost) {
    ledger().mark_lost(gtid);
    sql_print_information("The crash cut XA PREPARE %s short. It will be fetched again",
                          gtid.text().c_str());
  }
  save_ledger();
  return false;
} catch (const Failure &failure) {
  sql_print_error("%s", failure.what());
  return true;
}

void note_running(const RunningStatement &statement) {
  const std::lock_guard<std::mutex> lock(file_mutex);
  const auto is_same = [&](const RunningStatement &other) {
    return other.gtid == statement.gtid;
  };
  if (std::none_of(running.begin(), running.end(), is_same)) running.push_back(statement);
  write();
}

void note_failed(const Gtid &gtid) {
  const std::lock_guard<std::mutex> lock(file_mutex);
  const auto is_same = [&](const RunningStatement &other) { return other.gtid == gtid; };
  // What the attempt before the crash did is still there.
  if (std::any_of(interrupted.begin(), interrupted.end(), is_same)) return;
  forget_statements(is_same);
  write();
}

std::vector<RunningStatement> interrupted_statements() {
  const std::lock_guard<std::mutex> lock(file_mutex);
  forget_executed_statements();
  return interrupted;
}

}  // namespace gtid
}  // namespace outrider
