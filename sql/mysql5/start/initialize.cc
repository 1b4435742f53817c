// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_sys.h>
#include <my_crypt.h>
#include <mysql_com.h>
#include <mysql_version.h>

#include "initialize.h"

#include <sys/mman.h>

#include "mysql5/files.h"
#include "mysql5/series.h"

extern "C" const char *outrider_install_sql[];

namespace outrider {
namespace mysql5 {

namespace {

const size_t kMaxInitFileSize = size_t{64} << 20;

std::string random_password() {
  static const char kLetters[] =
      "abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789+-_.,:=";
  uchar random[16];
  if (my_random_bytes(random, sizeof random))
    throw Failure("no random bytes for a password");
  std::string password;
  for (const uchar byte : random) password += kLetters[byte % (sizeof kLetters - 1)];
  return password;
}

std::string root_account(const std::string &password) {
  std::string sql =
      "DELETE FROM mysql.global_priv WHERE Host <> 'localhost' OR User = '';\n"
      "DELETE FROM mysql.proxies_priv WHERE Host <> 'localhost';\n";
  if (password.empty()) return sql;
  char hash[SCRAMBLED_PASSWORD_CHAR_LENGTH + 1];
  make_scrambled_password(hash, password.c_str());
  return sql +
         "UPDATE mysql.global_priv SET Priv = JSON_SET(Priv, '$.password_last_changed', "
         "0,"
         " '$.plugin', 'mysql_native_password', '$.authentication_string', '" +
         hash + "') WHERE User = 'root';\n";
}

void require_empty(const std::string &path) {
  for (const std::string &name : names_in(path))
    if (name[0] != '.' && name != "lost+found")
      throw Failure("--initialize needs an empty directory, but '" + path +
                    "' has files");
}

void feed_to_bootstrap(const std::string &sql) {
  const int file = memfd_create("initialize", 0);
  if (file < 0 || pwrite(file, sql.data(), sql.size(), 0) != ssize_t(sql.size()) ||
      dup2(file, STDIN_FILENO) < 0)
    fail("prepare", "the statements that fill the directory");
  if (file != STDIN_FILENO) close(file);
}

}  // namespace

void write_upgrade_info(const std::string &directory) {
  write_durably(directory + '/' + kUpgradeInfo, MYSQL_SERVER_VERSION);
}

std::string prepare_initialize(const Directory &directory, bool has_password,
                               Arguments *arguments) {
  if (!exists(directory.path)) AsServerUser::make_folder(*arguments, directory.path);
  const AsServerUser as_server_user(*arguments);
  require_empty(directory.path);

  const std::string password = has_password ? random_password() : "";
  std::string sql = "CREATE DATABASE mysql;\nUSE mysql;\nSET @auth_root_socket = NULL;\n";
  for (const char **statement = outrider_install_sql; *statement; statement++)
    sql += *statement;
  sql += root_account(password);
  const std::string init_file = arguments->value("init-file");
  if (!init_file.empty()) {
    const std::string path = resolve(init_file, directory.path);
    if (!exists(path)) fail("read", path);
    sql += "FLUSH PRIVILEGES;\nSET sql_mode = DEFAULT;\n" +
           read_start(path, kMaxInitFileSize);
  }
  feed_to_bootstrap(sql);

  directory.set_state(Directory::kReady);
  write_upgrade_info(directory.path);
  arguments->add_overrides({"bootstrap", "skip-log-bin",
                            "enforce-storage-engine=", "max-allowed-packet=16M",
                            "autocommit=1", "transaction-read-only=0"});
  return has_password
             ? "A temporary password is generated for root@localhost: " + password
             : "root@localhost has an empty password";
}

}  // namespace mysql5
}  // namespace outrider
