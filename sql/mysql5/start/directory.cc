// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_sys.h>
#include <m_string.h>
#include <mysql_version.h>

#include "directory.h"

#include <grp.h>
#include <pwd.h>

#include "mysql5/bytes.h"
#include "mysql5/files.h"
#include "relocate/install_dir.h"

namespace outrider {
namespace mysql5 {

namespace {

const char kMarker[] = "/outrider_mysql5";
const char kRecordForBackups[] = "/mysql/outrider_mysql5.opt";
const char kFormat[] = "format=1\n";

std::string marker_text(Directory::State state) {
  return std::string(kFormat) +
         (state == Directory::kReady ? "state=ready\n" : "state=upgrading\n");
}

std::string record_text(Verified verified) {
  if (verified == Verified::kAll) return "format=3\nverified=yes\n";
  return std::string(kFormat) +
         (verified == Verified::kNothing ? "verified=no\n" : "verified=yes\n");
}

/** As upstream's fix_paths() will find it. */
std::string data_path(const Arguments &arguments) {
  const char *from_environment = getenv("MY_BASEDIR_VERSION");
  const std::string base = arguments.value(
      "basedir", from_environment ? from_environment : install_dir(DEFAULT_MYSQL_HOME),
      4);
  std::string standard = MYSQL_DATADIR;
  const std::string home = DEFAULT_MYSQL_HOME "/";
  if (!standard.compare(0, home.size(), home)) standard.erase(0, home.size());

  char given[FN_REFLEN], full[FN_REFLEN], working[FN_REFLEN];
  strmake_buf(given, arguments.value("datadir", standard, 5).c_str());
  if (my_getwd(working, sizeof working, MYF(0))) working[0] = '\0';
  const std::string absolute_base = resolve(base, working) + '/';
  my_load_path(full, given, absolute_base.c_str());
  unpack_dirname(given, full);
  return arguments.value("chroot") + resolve(given, working);
}

/** The first --user counts. @return null unless we are root and it is another */
const passwd *server_user(const Arguments &arguments) {
  for (const Option &option : arguments.options)
    if (option.name == "user") return my_check_user(option.value.c_str(), MYF(0));
  return nullptr;
}

}  // namespace

Directory::Directory(const Arguments &arguments)
    : path(data_path(arguments)),
      redo_folder(resolve(arguments.value("innodb-log-group-home-dir"), path)) {}

bool Directory::is_from_mysql() const {
  if (exists(path + "/mysql/global_priv.frm")) return false;
  const std::string accounts = read_start(path + "/mysql/user.frm", 64);
  const size_t kVersionOffset = 51;
  if (accounts.size() < 64 || Bytes(accounts).number(kVersionOffset, 4) / 10000 != 5)
    return false;
  // Since 5.7 the redo log names its creator. MariaDB 5.5 has MySQL's version numbers.
  const std::string redo = redo_header();
  if (redo.find("MariaDB") != std::string::npos) return false;
  return redo.find("MySQL") != std::string::npos || exists(path + "/auto.cnf") ||
         !exists(path + "/aria_log_control");
}

bool Directory::is_in_use() const {
  const int file = open((redo_folder + "/ib_logfile0").c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct flock lock = {};
  lock.l_type = F_WRLCK;
  const bool is_locked = !fcntl(file, F_GETLK, &lock) && lock.l_type != F_UNLCK;
  close(file);
  return is_locked;
}

void Directory::drop_old_redo_logs() const {
  if (redo_header().find("MariaDB") == std::string::npos) return;
  sync_path(redo_folder);
  const int kMostLogs = 100;
  for (int i = 1; i < kMostLogs; i++) {
    const std::string log = redo_folder + "/ib_logfile" + std::to_string(i);
    if (unlink(log.c_str()) && errno != ENOENT) fail("remove", log);
  }
  sync_path(redo_folder);
}

std::string Directory::redo_header() const {
  return read_start(redo_folder + "/ib_logfile0", 48);
}

Directory::State Directory::state() const {
  if (!exists(path + kMarker)) return is_marked(path) ? kReady : kUnmarked;
  const std::string text = read_start(path + kMarker, 256);
  for (const State known : {kUpgrading, kReady})
    if (text == marker_text(known)) return known;
  throw Failure(path + kMarker + " is damaged, or from a newer Outrider than this one");
}

void Directory::set_state(State state) const {
  write_durably(path + kMarker, marker_text(state));
}

bool is_marked(const std::string &path) {
  return exists(path + kMarker) || exists(path + kRecordForBackups);
}

void write_record_for_backups(const std::string &path, Verified verified) {
  write_durably(path + kRecordForBackups, record_text(verified));
}

Verified verified_in(const std::string &path) {
  const std::string text = read_start(path + kRecordForBackups, 256);
  for (const Verified known : {Verified::kLayout, Verified::kAll})
    if (text == record_text(known)) return known;
  return text == "format=2\nverified=yes\n" ? Verified::kLayout : Verified::kNothing;
}

AsServerUser::AsServerUser(const Arguments &arguments) {
  const passwd *user = server_user(arguments);
  if (!user) return;
  m_is_switched = true;
  if (initgroups(user->pw_name, user->pw_gid) || setegid(user->pw_gid) ||
      seteuid(user->pw_uid))
    fail("become the user", user->pw_name);
}

AsServerUser::~AsServerUser() {
  if (m_is_switched && (seteuid(getuid()) || setegid(getgid()))) abort();
}

void AsServerUser::make_folder(const Arguments &arguments, const std::string &path) {
  mysql5::make_folder(path);
  const passwd *user = server_user(arguments);
  if (user && chown(path.c_str(), user->pw_uid, user->pw_gid)) fail("give away", path);
}

}  // namespace mysql5
}  // namespace outrider
