// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "my_service_manager.h"
#include "sql_acl.h"
#include "sql_show.h"
#include "sql_udf.h"
#include "tztime.h"

#include "stage.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include "check.h"
#include "mysql5/files.h"
#include "mysql5/mode.h"
#include "upgrade.h"

namespace outrider {
namespace mysql5 {

namespace {

/** The stage's letter, and then its scratch folder. */
const char kVariable[] = "OUTRIDER_MYSQL5_STAGE";

std::string real_directory;
pid_t starter;

/** A change of user clears this. */
void end_with_starter() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != starter) _exit(1);
}

/** Nothing that a check writes may land outside the shadow. */
std::vector<std::string> check_options(Stage stage, const std::string &shadow,
                                       const Directory &directory,
                                       const Arguments &arguments) {
  std::vector<std::string> options = {"datadir=" + shadow,
                                      "tmpdir=" + shadow,
                                      "aria-log-dir-path=" + shadow,
                                      "log-tc=tc.log",
                                      "log-ddl-recovery=ddl_recovery.log",
                                      "skip-log-error",
                                      "skip-stack-trace",
                                      "skip-core-file",
                                      "skip-log-isam",
                                      "skip-memlock",
                                      "loose-server-audit-logging=0",
                                      "innodb-status-file=0",
                                      "innodb-buffer-pool-size=128M",
                                      "innodb-temp-data-file-path=ibtmp1:12M:autoextend"};
  if (stage == Stage::kCheckDefinitions) {
    options.insert(
        options.end(),
        {"innodb-data-home-dir=" + shadow, "innodb-log-group-home-dir=" + shadow,
         "innodb-undo-directory=" + shadow, "innodb-undo-tablespaces=0",
         "innodb-data-file-path=ibdata1:12M:autoextend", "innodb-log-file-size=8M",
         "innodb-read-only=0"});
    return options;
  }
  // An empty home folder lets innodb_data_file_path hold full paths.
  const std::string home = arguments.value("innodb-data-home-dir", directory.path);
  options.insert(
      options.end(),
      {"innodb-read-only=1",
       "innodb-data-home-dir=" + (home.empty() ? home : resolve(home, directory.path)),
       "innodb-log-group-home-dir=" + directory.redo_folder,
       "innodb-undo-directory=" +
           resolve(arguments.value("innodb-undo-directory"), directory.path)});
  return options;
}

/** The part of upstream's start that statements need. */
bool finish_start(Stage stage) {
  opt_noacl = true;
  const bool lacks_time_zones = stage == Stage::kCheckDefinitions;
  if (acl_init(true) || my_tz_init(nullptr, default_tz_name, lacks_time_zones))
    return false;
  udf_init();
  binlog_unsafe_map_init();
  initialize_information_schema_acl();
  return true;
}

}  // namespace

Scratch::Scratch(const Arguments &arguments) : m_arguments(arguments) {
  const char *standard = getenv("TMPDIR");
  const std::vector<std::string> folders =
      split(arguments.value("tmpdir", standard ? standard : "", 4), ':');
  path = (folders.empty() || folders[0][0] != '/' ? "/tmp" : folders[0]) +
         "/outrider-XXXXXX";
  const AsServerUser as_server_user(arguments);
  if (!mkdtemp(&path[0])) fail("create", path);
}

Scratch::~Scratch() {
  try {
    const AsServerUser as_server_user(m_arguments);
    remove_tree(path);
  } catch (const Failure &) {
  }
}

int start_stage(Stage stage, const Scratch &scratch) {
  const pid_t child = fork();
  if (child < 0) fail("start", my_progname);
  if (!child) {
    if (stage != Stage::kUpgrade) {
      unlink(scratch.log().c_str());
      const int log = open(scratch.log().c_str(), O_WRONLY | O_CREAT | O_EXCL, 0644);
      if (log < 0 || dup2(log, STDOUT_FILENO) < 0 || dup2(log, fileno(stderr)) < 0)
        _exit(1);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv(kVariable, (char(stage) + scratch.path).c_str(), 1);
    execv("/proc/self/exe", orig_argv);
    perror("[ERROR] Cannot run the server's own program");
    _exit(1);
  }
  int status = -1;
  for (unsigned polls = 0; !waitpid(child, &status, WNOHANG); polls++) {
    if (polls % 500 == 0)
      service_manager_extend_timeout(30, "Taking over from %s", "MySQL");
    my_sleep(20000);
  }
  return status;
}

bool is_stage() {
  const char *setting = getenv(kVariable);
  return setting && *setting;
}

bool enter_stage(const Directory &directory, Arguments *arguments) {
  const char *setting = getenv(kVariable);
  if (!setting || !*setting) return false;
  starter = getppid();
  real_directory = directory.path;
  reads_old_tables = true;
  const Stage stage = Stage(*setting);
  // Another server's start deletes the temporary tables that it finds in a shared tmpdir.
  if (stage == Stage::kUpgrade)
    arguments->add_overrides({"tmpdir=" + std::string(setting + 1)});
  else
    arguments->add_overrides(
        check_options(stage, Scratch::shadow(setting + 1), directory, *arguments));
  // Without symbolic links, a copy of a table would leave its DATA DIRECTORY.
  arguments->add_overrides(
      {"symbolic-links=1", "skip-log-bin", "general-log=0", "slow-query-log=0",
       "loose-wsrep-on=0", "loose-performance-schema=0", "query-cache-size=0",
       "myisam-recover-options=OFF", "innodb-buffer-pool-load-at-startup=0",
       "innodb-buffer-pool-dump-at-shutdown=0"});
  return true;
}

void run_stage() {
  end_with_starter();
  const std::string setting = getenv(kVariable);
  const Stage stage = Stage(setting[0]);
  int status = 1;
  try {
    Report report(Scratch::report(setting.substr(1)));
    if (!finish_start(stage)) throw Failure("the server's start failed");
    if (stage == Stage::kUpgrade)
      upgrade(report);
    else
      check(stage == Stage::kCheckData, real_directory, report);
    report.finish();
    status = 0;
  } catch (const Failure &failure) {
    sql_print_error("%s", printable(failure.what()).c_str());
  }
  if (stage != Stage::kUpgrade) _exit(status);
  // Purge opens tables, and must stop before the plugins do.
  ha_pre_shutdown();
  unireg_abort(status);
  abort();
}

}  // namespace mysql5
}  // namespace outrider
