// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_plugin.h"
#include "sql_udf.h"

#include "check.h"

#include "mysql5/files.h"
#include "replica.h"
#include "upgrade.h"

namespace outrider {
namespace mysql5 {

namespace {

bool is_loaded(const std::string &plugin, int type) {
  const LEX_CSTRING name = {plugin.c_str(), plugin.size()};
  return plugin_is_ready(&name, type);
}

void check_accounts(const Check &check) {
  Sql &sql = check.sql;
  // 5.1 has no plugins for this.
  if (!sql.attempt("SELECT User, Host, plugin, authentication_string FROM mysql.user") &&
      sql.error_code != ER_BAD_FIELD_ERROR && check.report.visit("The accounts"))
    check.report.refuse(sql.error, "REPAIR TABLE mysql.user;");
  for (const Sql::Row &row : std::vector<Sql::Row>(sql.rows)) {
    const std::string account = account_name(row[0], row[1]), &plugin = row[2];
    // Our unix_socket cannot map another system user to an account.
    const bool can_log_in =
        plugin == "auth_socket"
            ? row[3].empty() || row[3] == row[0]
            : plugin.empty() || is_loaded(plugin, MYSQL_AUTHENTICATION_PLUGIN);
    if (!can_log_in && check.report.visit("Account " + account))
      check.report.refuse("it could not log in with " + plugin,
                          "ALTER USER " + account +
                              " IDENTIFIED WITH mysql_native_password BY '<password>';");
  }
}

/** The upgrade writes hosts in lower case. */
void check_twin_accounts(const Check &check) {
  if (!check.sql.attempt(
          "SELECT User, MIN(Host), MAX(Host) FROM mysql.user GROUP BY User, LOWER(Host)"
          " HAVING COUNT(*) > 1"))
    return;
  for (const Sql::Row &row : check.sql.rows) {
    if (check.report.visit("Accounts " + account_name(row[0], row[1]) + " and " +
                           literal(row[2])))
      check.report.refuse("their hosts differ only in case, so here they are one account",
                          "DELETE" + from_account_row(row[0], row[1]) +
                              "; FLUSH PRIVILEGES; (or delete the other)");
  }
}

void check_libraries(const Check &check) {
  Sql &sql = check.sql;
  if (sql.attempt("SELECT name FROM mysql.func"))
    for (const Sql::Row &row : sql.rows)
      if (!find_udf(row[0].c_str(), row[0].size()) &&
          check.report.visit("Function " + quoted(row[0])))
        check.report.refuse("its library cannot be loaded",
                            "DROP FUNCTION " + quoted(row[0]) + ';');
  if (check.has_data &&
      sql.attempt(std::string("SELECT name, dl FROM mysql.plugin WHERE NOT ") +
                  kIsBuiltIn))
    for (const Sql::Row &row : sql.rows)
      if (!is_loaded(row[0], MYSQL_ANY_PLUGIN) && check.report.visit("Plugin " + row[0]))
        check.report.refuse(row[1] + " cannot be loaded",
                            "UNINSTALL PLUGIN " + quoted(row[0]) + ';');
}

void check_prepared_xa(const Check &check) {
  if (!check.has_data || !check.sql.attempt("XA RECOVER FORMAT = 'SQL'")) return;
  for (const Sql::Row &row : check.sql.rows)
    if (check.report.visit("XA transaction " + row[3]))
      check.report.refuse("it is prepared, and its locks could stop the upgrade",
                          "XA COMMIT " + row[3] + "; (or XA ROLLBACK)");
}

}  // namespace

void check_server(const Check &check) {
  check_accounts(check);
  check_twin_accounts(check);
  check_libraries(check);
  check_prepared_xa(check);
  check_replica(check);
}

}  // namespace mysql5
}  // namespace outrider
