// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "my_default.h"
#include "sql_plugin.h"

#include "hooks.h"

#include "daemon.h"
#include "directory.h"
#include "initialize.h"
#include "log_names.h"
#include "mysql5/face/accounts.h"
#include "mysql5/face/variables.h"
#include "mysql5/files.h"
#include "mysql5/language/generated.h"
#include "mysql5/language/read_only.h"
#include "mysql5/mode.h"
#include "mysql5/options/translate.h"
#include "mysql5/series.h"
#include "mysql5/takeover/recheck.h"
#include "mysql5/takeover/stage.h"
#include "mysql5/takeover/takeover.h"

namespace outrider {
namespace mysql5 {

namespace {

/** For the error log, once it is open. */
std::vector<std::string> warnings;

bool initializes(const Arguments &arguments) {
  return arguments.is_on("initialize") || arguments.is_on("initialize-insecure", 11);
}

bool checks_only(const Arguments &arguments) {
  return arguments.is_on("mysql-compat-check", 13);
}

bool only_prints(const Arguments &arguments) {
  const Option *version = arguments.find("version");
  return arguments.find("help", 2) || (version && !version->has_value);
}

Compat choose_mode(const Arguments &arguments) {
  const Option *asked = arguments.find("mysql-compat");
  if (asked && asked->without_prefix().is_one_of("OFF|0")) {
    if (initializes(arguments) || checks_only(arguments))
      throw Failure(
          "--initialize and --mysql-compat-check cannot go with --mysql-compat=OFF");
    return kOff;
  }
  if ((asked && asked->is_one_of("5.7|2")) || initializes(arguments) ||
      checks_only(arguments))
    return k57;
  const Directory directory(arguments);
  try {
    return is_marked(directory.path) || directory.is_from_mysql() ? k57 : kAuto;
  } catch (const Failure &) {
    // Upstream reports a directory that we may not read.
    return kAuto;
  }
}

/** Reads the option files again, with the group that only 5.7 reads. */
Arguments with_group_of_57(const Arguments &arguments, int count) {
  std::vector<const char *> groups = {"mysqld-5.7"};
  for (const char **group = load_default_groups; *group; group++)
    groups.push_back(*group);
  groups.push_back(nullptr);
  int new_count = orig_argc;
  char **words = orig_argv;
  load_defaults_or_exit(MYSQL_CONFIG_NAME, groups.data(), &new_count, &words);
  if (new_count > count) return Arguments(new_count, words);
  free_defaults(words);
  return arguments;
}

/** 5.7 turns TLS on when it finds these. */
void use_found_certificates(const Directory &directory, bool is_asked_for,
                            Arguments *arguments) {
  for (const char *name : {"ssl-ca", "ssl-capath", "ssl-cert", "ssl-key"})
    if (arguments->find(name)) return;
  const std::string authority = directory.path + "/ca.pem",
                    certificate = directory.path + "/server-cert.pem",
                    key = directory.path + "/server-key.pem";
  if (exists(authority) && exists(certificate) && exists(key)) {
    arguments->add_defaults(
        {"ssl-ca=" + authority, "ssl-cert=" + certificate, "ssl-key=" + key});
    return;
  }
  // Later series make one up, and their own clients refuse a server that has none.
  if (!kIs10) return;
  if (is_asked_for) warnings.emplace_back("TLS is off, because there is no certificate");
}

void enter_57_mode(Arguments *arguments) {
  const bool asks_for_tls = arguments->is_on("ssl");
  const Translation translation = translate(arguments);
  warnings = translation.warnings;
  counters.options_translated = translation.options_changed;
  const Directory directory(*arguments);
  use_found_certificates(directory, asks_for_tls, arguments);
  name_logs_after_host(directory, arguments);
  arguments->add_overrides({"mysql-compat=5.7"});
  add_variables(directory, *arguments);
  if (only_prints(*arguments) || enter_stage(directory, arguments)) return;

  if (checks_only(*arguments))
    exit(check_alone(directory, *arguments, translation) ? 0 : 1);
  if (!initializes(*arguments)) {
    if (!take_over(directory, *arguments, translation)) exit(1);
    return;
  }
  if (!accepts_options(translation)) exit(1);
  warnings.push_back(prepare_initialize(
      directory, !arguments->is_on("initialize-insecure", 11), arguments));
}

/** 5.7 has them built in. */
void load_engines() {
  for (const std::string library : {"ha_archive.so", "ha_blackhole.so"}) {
    bool is_asked_for = false;
    I_List_iterator<i_string> loads(*opt_plugin_load_list_ptr);
    while (const i_string *asked = loads++)
      is_asked_for |=
          bool(strstr(asked->ptr, library.substr(0, library.size() - 3).c_str()));
    if (!is_asked_for && exists(opt_plugin_dir + ('/' + library)))
      opt_plugin_load_list_ptr->push_back(
          new i_string(my_once_strdup(library.c_str(), MYF(MY_FAE))));
  }
}

}  // namespace

void before_options(int *argc, char ***argv) try {
  Arguments arguments(*argc, *argv);
  const bool is_57_mode = choose_mode(arguments) == k57;
  if (is_57_mode) arguments = with_group_of_57(arguments, *argc);
  const bool is_daemon = arguments.is_on("daemonize", 3) && !is_stage() &&
                         !only_prints(arguments) && !checks_only(arguments) &&
                         !initializes(arguments);
  if (is_daemon) {
    // It must let go of the terminal.
    if (!arguments.is_on("log-error")) arguments.add_overrides({"log-error"});
    daemonize();
  }
  if (is_57_mode) enter_57_mode(&arguments);
  if (is_57_mode || is_daemon) arguments.hand_over(argc, argv);
} catch (const Failure &failure) {
  fprintf(stderr, "%s: %s\n", my_progname, printable(failure.what()).c_str());
  exit(1);
}

void after_options() {
  if (super_read_only) read_only = opt_readonly = true;
  if (is_57()) load_engines();
  choose_version();
}

void before_serving() {
  if (is_stage()) run_stage();
  for (const std::string &warning : warnings)
    sql_print_warning("%s", printable(warning).c_str());
  warnings.clear();
}

void before_first_statement() {
  if (is_57()) {
    remember_start_settings();
    complete_variables();
  }
  // No client is there yet, and a fenced replica needs these too.
  const my_bool was_fenced = super_read_only;
  super_read_only = false;
  complete_user_view();
  if (!is_marked("."))
    follow_change_of_mode();
  else if (is_57() && verified_in(".") != Verified::kAll)
    recheck();
  super_read_only = was_fenced;
}

}  // namespace mysql5
}  // namespace outrider
