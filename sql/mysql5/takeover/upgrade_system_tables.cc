// SPDX-License-Identifier: GPL-2.0-only
/* Upstream's script decides on privileges by what it finds, so a run from the middle
could grant the wrong ones. MySQL's grant tables are therefore kept until it has ended,
and are put back before another attempt. */
#include "mariadb.h"
#include "sql_class.h"

#include "upgrade.h"

#include "catalog.h"
#include "mysql5/files.h"
#include "mysql5/json/type.h"
#include "mysql5/replication/account_image.h"

extern "C" const char *outrider_upgrade_sql[];

namespace outrider {
namespace mysql5 {

namespace {

const char kSaved[] = "mysql/before-upgrade", kDraft[] = "mysql/before-upgrade.new";

void move(const char *from, const char *to) {
  if (rename(from, to)) fail("rename", from);
  sync_path("mysql");
}

void copy_durably(const std::string &name, const char *from, const char *to) {
  copy_file(resolve(name, from), resolve(name, to));
  sync_path(resolve(name, to));
}

void save_tables() {
  make_folder(kDraft);
  for (const std::string &name : names_in("mysql"))
    if (ends_with(name, ".MYD"))
      for (const char *extension : {".frm", ".MYD", ".MYI"})
        copy_durably(name.substr(0, name.size() - 4) + extension, "mysql", kDraft);
  sync_path(kDraft);
  move(kDraft, kSaved);
}

void restore_tables(Sql &sql) {
  const std::set<std::string> names = names_in(kSaved);
  sql.attempt("DROP VIEW IF EXISTS mysql.user");
  sql.run("DROP TABLE IF EXISTS mysql.global_priv");
  for (const std::string &name : names)
    if (ends_with(name, ".frm"))
      sql.run("DROP TABLE IF EXISTS " +
              quoted("mysql", decoded(name.substr(0, name.size() - 4))));
  for (const std::string &name : names) copy_durably(name, kSaved, "mysql");
}

/** The script tries what any older release could need. */
bool is_expected(unsigned error) {
  for (const unsigned expected :
       {ER_BAD_TABLE_ERROR, ER_BAD_FIELD_ERROR, ER_DUP_FIELDNAME, ER_DUP_KEYNAME,
        ER_NO_SUCH_TABLE, ER_OPTION_PREVENTS_STATEMENT, ER_WRONG_OBJECT,
        ER_NONUPDATEABLE_COLUMN, ER_VIEW_INVALID, ER_NO_SUCH_USER})
    if (error == expected) return true;
  return false;
}

/** The server then asks every engine for the table, and a read-only InnoDB objects. */
bool drops_absent_table(const Sql &sql, const std::string &statement) {
  const char start[] = "DROP TABLE IF EXISTS";
  return sql.met_read_only_engine() &&
         !strncasecmp(statement.c_str(), start, strlen(start));
}

void run_script(Sql &sql, const char *statement_start, bool is_rehearsal) {
  const json::StockJson as_written;
  sql.run("USE mysql");
  const bool has_proxies = exists("mysql/proxies_priv.frm");
  const std::string new_ending = "DELIMITER ";
  size_t ending_length = strlen(";\n");
  for (const char **entry = outrider_upgrade_sql; *entry; entry++) {
    std::string statement = *entry;
    if (!statement.compare(0, new_ending.size(), new_ending)) {
      ending_length = statement.size() - new_ending.size();
      continue;
    }
    statement.resize(statement.size() - ending_length);
    // The script learns this from a warning, and our session keeps none.
    const std::string had_proxies = "set @had_proxies_priv_table=";
    if (!statement.compare(0, had_proxies.size(), had_proxies))
      statement = had_proxies + (has_proxies ? '1' : '0');
    if (is_rehearsal && statement == "set enforce_storage_engine=NULL") continue;
    if (!strncasecmp(*entry, statement_start, strlen(statement_start)) &&
        strcasecmp(statement.c_str(), "flush privileges") != 0 &&
        !sql.attempt(statement) && !is_expected(sql.error_code) &&
        !(is_rehearsal && drops_absent_table(sql, statement)))
      throw Failure("cannot upgrade the system tables: " + sql.error +
                    ", in: " + statement.substr(0, 200));
  }
}

/** Here they would let clients in, some with no password. Locking them would not do,
because 5.7 goes on to the next account that matches. */
void set_ignored_accounts_aside(Sql &sql) {
  // Earlier releases have this column, and 5.7 reads their table as they did.
  if (sql.attempt("SELECT Password FROM mysql.user LIMIT 0")) return;
  const char table[] = "mysql.outrider_ignored_accounts";
  bool is_first = true;
  for (const Sql::Row &row :
       sql.run("SELECT User, Host, plugin, authentication_string FROM mysql.user")) {
    if (!is_ignored_by_57(row[2], row[3])) continue;
    if (is_first)
      sql.run(std::string("CREATE OR REPLACE TABLE ") + table + " LIKE mysql.user");
    is_first = false;
    const std::string rows = from_account_row(row[0], row[1]);
    sql.run(std::string("INSERT INTO ") + table + " SELECT *" + rows);
    sql.run("DELETE" + rows);
    sql_print_warning("Upgrade: MySQL ignored the account %s. It is moved to %s",
                      printable(account_name(row[0], row[1])).c_str(), table);
  }
}

/** Most of it reads tables that our performance_schema lacks. */
void drop_mysqls_sys(Sql &sql) {
  for_each_object([&](const Object &object) {
    if (object.database != "sys") return;
    if (object.is_view() &&
        read_start(object.path + ".frm", 1 << 20).find("\ndefiner_user=mysql.sys\n") !=
            std::string::npos)
      sql.run("DROP VIEW " + object.quoted_name());
  });
  for (const char *trigger : {"sys_config_insert_set_user", "sys_config_update_set_user"})
    sql.attempt("DROP TRIGGER IF EXISTS " + quoted("sys", trigger));
  sql.run("DELETE FROM mysql.proc WHERE db = 'sys' AND definer = " +
          literal(kSysDefiner));
}

}  // namespace

void upgrade_routine_table(Sql &sql) { run_script(sql, "ALTER TABLE proc", false); }

void convert_system_tables(Sql &sql, bool is_rehearsal) {
  if (!exists("mysql/global_priv.frm")) set_ignored_accounts_aside(sql);
  sql.run(std::string("DELETE FROM mysql.plugin WHERE ") + kIsBuiltIn);
  drop_mysqls_sys(sql);
  run_script(sql, "", is_rehearsal);
  sql.run("SET sql_mode = ''");
  sql.run("FLUSH TABLES");
}

void upgrade_system_tables(Sql &sql) {
  remove_tree(kDraft);
  if (exists(kSaved))
    restore_tables(sql);
  else if (!exists("mysql/global_priv.frm"))
    save_tables();

  convert_system_tables(sql, false);
  if (!exists(kSaved)) return;
  for (const std::string &name : names_in("mysql")) sync_path("mysql/" + name);
  move(kSaved, kDraft);
  remove_tree(kDraft);
}

}  // namespace mysql5
}  // namespace outrider
