// SPDX-License-Identifier: GPL-2.0-only
#include "takeover.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "mysql5/files.h"
#include "report.h"
#include "shadow.h"
#include "stage.h"

namespace outrider {
namespace mysql5 {

namespace {

const char kCleanShutdown[] = "SET GLOBAL innodb_fast_shutdown = 0; SHUTDOWN;";

struct Outcome {
  std::vector<Finding> findings;
  std::vector<std::string> notes;
  std::set<std::string> proven;
};

void print(FILE *stream, const Outcome &outcome) {
  for (const std::string &note : outcome.notes)
    fprintf(stream, "Note: %s\n", note.c_str());
  for (const Finding &finding : outcome.findings) {
    fprintf(stream, "[ERROR] %s: %s\n", finding.object.c_str(), finding.problem.c_str());
    if (!finding.remedy.empty())
      fprintf(stream, "  On MySQL, first run: %s\n", finding.remedy.c_str());
  }
}

std::vector<Finding> refused_options(const Translation &translation) {
  std::vector<Finding> findings;
  for (const std::string &refusal : translation.refusals)
    findings.push_back({"Configuration", printable(refusal), ""});
  return findings;
}

/** The last errors of a check that did not get as far as its objects. */
std::string start_errors(const Scratch &scratch) {
  const size_t kMaxLength = 4000;
  std::ifstream log(scratch.log());
  std::string errors;
  for (std::string line; errors.size() < kMaxLength && getline(log, line);) {
    const size_t mark = line.find("[ERROR] ");
    if (mark != std::string::npos) line.erase(0, mark + sizeof "[ERROR]");
    if (line != "Aborting" && !line.empty() && line.find("[Note]") == std::string::npos &&
        line.find("[Warning]") == std::string::npos)
      errors += (errors.empty() ? "" : " | ") + printable(line);
  }
  return errors.empty() ? "it ended without a message" : errors;
}

/** Runs a check, again after each object that crashes it.
@return why it could not start, or nothing */
std::string run_check(Stage stage, const Directory &directory, const Arguments &arguments,
                      Outcome *outcome) {
  const Scratch scratch(arguments);
  for (size_t visits = 0;;) {
    {
      const AsServerUser as_server_user(arguments);
      make_shadow(directory.path, Scratch::shadow(scratch.path),
                  stage == Stage::kCheckData);
    }
    start_stage(stage, scratch);
    const AsServerUser as_server_user(arguments);
    Report report(Scratch::report(scratch.path));
    if (report.is_finished()) {
      outcome->findings.insert(outcome->findings.end(), report.findings.begin(),
                               report.findings.end());
      outcome->notes = report.notes;
      outcome->proven = report.proven;
      return "";
    }
    if (report.visits() == visits) return start_errors(scratch);
    visits = report.visits();
    report.refuse("reading it ended the check, so it is probably damaged", "");
  }
}

Outcome check_all(const Directory &directory, const Arguments &arguments,
                  const Translation &translation) {
  Outcome outcome = {refused_options(translation), {}, {}};
  const bool is_in_use = directory.is_in_use();
  const std::string data_errors =
      is_in_use ? "" : run_check(Stage::kCheckData, directory, arguments, &outcome);
  if (!is_in_use && data_errors.empty()) return outcome;

  const std::string errors =
      run_check(Stage::kCheckDefinitions, directory, arguments, &outcome);
  if (data_errors.find("after a crash") != std::string::npos)
    outcome.findings.push_back(
        {"The redo log", "MySQL did not shut down cleanly, and only it can recover",
         kCleanShutdown});
  else if (data_errors.find("requires clean shutdown") != std::string::npos)
    outcome.findings.push_back(
        {"A transaction", "it is prepared by XA, or was still being rolled back",
         std::string("XA RECOVER; ") + kCleanShutdown +
             " (between the two, XA COMMIT or XA ROLLBACK each one that is listed)"});
  else if (!is_in_use && errors.empty())
    outcome.findings.push_back({"InnoDB", data_errors, ""});
  if (!errors.empty())
    outcome.findings.push_back(
        {"The server does not start with these options", errors, ""});
  outcome.notes.emplace_back(
      "InnoDB's files could not be opened, so its rows, prepared XA transactions, "
      "installed "
      "plugins, replica tables and the columns of views are not checked yet.");
  return outcome;
}

/** @param proven the tables that it need not read again */
bool run_upgrade(const Directory &directory, const Arguments &arguments,
                 const std::set<std::string> &proven) {
  const Scratch scratch(arguments);
  {
    const AsServerUser as_server_user(arguments);
    Report known(Scratch::report(scratch.path));
    for (const std::string &table : proven) known.prove(table);
    directory.set_state(Directory::kUpgrading);
    directory.drop_old_redo_logs();
  }
  const int status = start_stage(Stage::kUpgrade, scratch);
  const AsServerUser as_server_user(arguments);
  const Report report(Scratch::report(scratch.path));
  print(stderr, {report.findings, report.notes, {}});
  if (status || !report.is_finished() || !report.findings.empty()) {
    fputs(
        "[ERROR] The upgrade is not complete; the reason is above, or in the error log. "
        "The "
        "next start goes on with it.\n",
        stderr);
    return false;
  }
  directory.drop_old_redo_logs();
  sync_file_system(directory.path);
  write_record_for_backups(directory.path, Verified::kAll);
  directory.set_state(Directory::kReady);
  return true;
}

/** Keeps a second start out, and writes nothing. */
class DirectoryLock {
 public:
  explicit DirectoryLock(const std::string &path)
      : m_folder(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (m_folder < 0) fail("open", path);
    if (flock(m_folder, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
      throw Failure("another server is taking over '" + path + "'");
  }
  DirectoryLock(const DirectoryLock &) = delete;
  DirectoryLock &operator=(const DirectoryLock &) = delete;
  ~DirectoryLock() { close(m_folder); }

 private:
  const int m_folder;
};

}  // namespace

bool check_alone(const Directory &directory, const Arguments &arguments,
                 const Translation &translation) {
  if (!directory.is_from_mysql())
    throw Failure("'" + directory.path + "' was not last used by MySQL 5.x");
  Outcome outcome = check_all(directory, arguments, translation);
  for (const std::string &warning : translation.warnings)
    outcome.notes.push_back(printable(warning));
  print(stdout, outcome);
  if (outcome.findings.empty())
    puts("Nothing that was checked stands in the way.");
  else
    printf("Problems that stand in the way: %zu\n", outcome.findings.size());
  return outcome.findings.empty();
}

bool accepts_options(const Translation &translation) {
  print(stderr, {refused_options(translation), {}, {}});
  return translation.refusals.empty();
}

bool take_over(const Directory &directory, const Arguments &arguments,
               const Translation &translation) {
  if (!directory.is_from_mysql()) {
    if (!accepts_options(translation)) return false;
    if (directory.state() != Directory::kUpgrading) return true;
    const DirectoryLock lock(directory.path);
    return run_upgrade(directory, arguments, {});
  }
  const DirectoryLock lock(directory.path);
  if (directory.is_in_use())
    throw Failure("MySQL still runs on '" + directory.path + "'");
  fputs("[Note] Checking the directory that MySQL left\n", stderr);
  const Outcome outcome = check_all(directory, arguments, translation);
  if (outcome.findings.empty()) return run_upgrade(directory, arguments, outcome.proven);
  print(stderr, outcome);
  fputs("[ERROR] Not taking over. Nothing was changed, and MySQL can start again.\n",
        stderr);
  return false;
}

}  // namespace mysql5
}  // namespace outrider
