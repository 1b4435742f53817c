// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "my_service_manager.h"

#include "recheck.h"

#include "catalog.h"
#include "layout.h"
#include "mysql5/files.h"
#include "mysql5/language/definitions.h"
#include "mysql5/mode.h"
#include "mysql5/start/directory.h"
#include "sql.h"

namespace outrider {
namespace mysql5 {

namespace {

bool has_current_values(Sql &sql, const Object &table, const Index &index) {
  std::string query = "SELECT COUNT(*)";
  for (const std::string &part : index.parts) query += ", SUM(CRC32(" + part + "))";
  query += " FROM " + table.quoted_name();
  if (!sql.attempt(query + " USE INDEX ()")) return false;
  const std::vector<Sql::Row> computed = sql.rows;
  return sql.attempt(query + " FORCE INDEX (" + index.name + ')') && sql.rows == computed;
}

/** Whether the definition has anything that earlier releases computed as MariaDB does. */
bool may_compute_anew(const Object &table) {
  const size_t kLongestDefinition = 16 << 20;
  const std::string definition = read_start(table.path + ".frm", kLongestDefinition);
  for (const char *word :
       {"json_", " regexp ", "unix_timestamp(", "extract(", " interval ", " / ", "X'",
        "round(", "truncate(", "floor(", "ceiling(", "signed)", " using ", "greatest(",
        "least(", "from_unixtime(", " * "})
    if (definition.find(word) != std::string::npos) return true;
  return false;
}

/** @return false if the table needs a rebuild, and that failed */
bool renew_indexes(Sql &sql, const Object &table) {
  std::vector<Index> indexes;
  sql.with_table(table.database, table.name,
                 [&](TABLE *opened) { indexes = indexes_of(opened); });
  for (const Index &index : indexes) {
    if (!index.has_virtual_part || has_current_values(sql, table, index)) continue;
    const std::string name = printable(table.quoted_name());
    sql_print_information("Rebuilding %s for this mode's functions", name.c_str());
    if (sql.attempt("ALTER TABLE " + table.quoted_name() + " FORCE, ALGORITHM = COPY"))
      return true;
    sql_print_error("Cannot rebuild %s: %s", name.c_str(), printable(sql.error).c_str());
    return false;
  }
  return true;
}

/** A table that does not open has no fault of ours. */
std::string fault_of(Sql &sql, const Object &table) try {
  if (!table.facts().is_laid_out_by_server) return "";
  std::string fault;
  std::vector<Index> indexes;
  sql.with_table(table.database, table.name, [&](TABLE *opened) {
    indexes = indexes_of(opened);
    fault = has_virtual_primary_key(*opened->s) ? "a virtual column is its primary key"
                                                : verify_layout(opened, true).fault;
  });
  for (const Index &index : indexes) {
    if (!fault.empty()) break;
    if (index.is_needless_hash)
      fault = "its key " + index.name +
              " is a hash, so lookups scan it and cascades may have left orphans";
    else if (index.has_virtual_part && !has_current_values(sql, table, index))
      fault = "its index " + index.name + " holds other values than its virtual column";
  }
  return fault;
} catch (const Damaged &) {
  return "";
}

/** They cannot be told from accounts that never had a password. */
void warn_of_open_accounts(Sql &sql) {
  const bool is_from_57 = exists("mysql/gtid_executed.frm");
  if (!is_from_57 ||
      !sql.attempt("SELECT User, Host FROM mysql.global_priv WHERE"
                   " JSON_VALUE(Priv, '$.plugin') = 'mysql_old_password' OR"
                   " JSON_VALUE(Priv, '$.plugin') = 'mysql_native_password' AND"
                   " JSON_VALUE(Priv, '$.authentication_string') = '' AND"
                   " NOT JSON_CONTAINS(Priv, '{\"account_locked\": true}')"))
    return;
  for (const Sql::Row &row : sql.rows) {
    const std::string account = printable(account_name(row[0], row[1]));
    sql_print_warning(
        "The account %s has no password, or an old one, and MySQL may have kept it out. "
        "If so, run: DROP USER %s;",
        account.c_str(), account.c_str());
  }
}

}  // namespace

void follow_change_of_mode() try {
  const char kNote[] = "./outrider_computed_as_57";
  const char kText[] = "format=2\n";
  if (exists(kNote) ? is_57() && read_start(kNote, 256) == kText : !is_57()) return;
  Sql sql;
  bool is_done = true;
  for_each_object([&](const Object &table) {
    service_manager_extend_timeout(3600U, "Verifying %s", "tables");
    if (!table.is_view() && may_compute_anew(table)) is_done &= renew_indexes(sql, table);
  });
  if (!is_done) throw Failure("a table could not be rebuilt");
  if (is_57())
    write_durably(kNote, kText);
  else if (unlink(kNote))
    fail("remove", kNote);
  sync_path(".");
} catch (const Failure &failure) {
  sql_print_warning(
      "Indexes on virtual columns will be verified again at the next start: %s",
      printable(failure.what()).c_str());
}

void recheck() try {
  sql_print_information("Verifying the tables of this directory in 5.7 mode");
  Sql sql;
  const bool is_laid_out = verified_in(".") == Verified::kLayout;
  if (!is_laid_out) warn_of_open_accounts(sql);
  bool is_whole = true;
  for_each_object([&](const Object &table) {
    if (table.is_view()) return;
    service_manager_extend_timeout(3600U, "Verifying %s", "tables");
    if (may_compute_anew(table))
      renew_indexes(sql, table);
    else if (is_laid_out)
      return;
    const std::string fault = fault_of(sql, table), name = printable(table.quoted_name());
    if (fault.empty()) return;
    is_whole = false;
    sql_print_error(
        "Table %s: %s. Run: ALTER TABLE %s FORCE, ALGORITHM = COPY; (if that finds "
        "duplicates, ALTER IGNORE drops them)",
        name.c_str(), printable(fault).c_str(), name.c_str());
  });
  write_record_for_backups(".", is_whole ? Verified::kAll : Verified::kNothing);
} catch (const Failure &failure) {
  sql_print_warning("The tables will be verified again at the next start: %s",
                    printable(failure.what()).c_str());
}

}  // namespace mysql5
}  // namespace outrider
