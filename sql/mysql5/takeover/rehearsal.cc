// SPDX-License-Identifier: GPL-2.0-only
#include "rehearsal.h"

#include <unistd.h>

#include "mysql5/files.h"
#include "mysql5/options/arguments.h"
#include "upgrade.h"

namespace outrider {
namespace mysql5 {

namespace {

bool is_changed_with_system_tables(const Object &table) {
  return table.database == "mysql" || table.path == "sys/sys_config";
}

/** The shadow's InnoDB is read-only, so an Aria table with the same rows stands in. */
void replace_by_stand_in(Sql &sql, const Object &table) {
  const std::string name = table.quoted_name();
  const std::string stand_in = quoted(table.database, "outrider stand-in");
  sql.run("CREATE TABLE " + stand_in + " LIKE " + name);
  sql.run("INSERT INTO " + stand_in + " SELECT * FROM " + name);
  sql.run("FLUSH TABLES " + name);
  for (const std::string &file : table.files)
    if (unlink(file.c_str())) fail("remove", file);
  sql.run("RENAME TABLE " + stand_in + " TO " + name);
}

/** @param row  the key's name, and its table's */
void refuse_foreign_key(const Check &check, const Sql::Row &row) {
  const std::vector<std::string> child = split(row[1], '/');
  const std::string name = quoted(decoded(child[0]), decoded(child[1]));
  const std::string key = quoted(row[0].substr(row[0].find('/') + 1));
  if (check.report.visit("The foreign key " + key + " of " + name))
    check.report.refuse("it refers to a system table that leaves InnoDB",
                        "ALTER TABLE " + name + " DROP FOREIGN KEY " + key + ';');
}

/** These tables leave InnoDB, which a foreign key prevents. A stand-in has none. */
void check_foreign_keys(const Check &check) {
  for (const Sql::Row &row : check.sql.run(
           "SELECT id, for_name FROM information_schema.innodb_sys_foreign"
           " WHERE ref_name RLIKE '^mysql/(time_zone|help_|plugin$|servers$)'")) {
    refuse_foreign_key(check, row);
  }
}

void rehearse_system_tables(Sql &sql) {
  sql.run("SET enforce_storage_engine = Aria");
  for_each_object([&](const Object &table) {
    if (!table.is_view() && is_changed_with_system_tables(table) &&
        table.facts().engine == "InnoDB")
      replace_by_stand_in(sql, table);
  });
  convert_system_tables(sql, true);
}

}  // namespace

void rehearse_repair(const Check &check, const Object &table) {
  const std::string name = table.quoted_name();
  check.sql.run("FLUSH TABLES " + name);
  // The links lead to MySQL's own rows.
  for (const std::string &file : table.files) {
    copy_file(file, file + ".own");
    if (rename((file + ".own").c_str(), file.c_str())) fail("replace", file);
  }
  if (!repair_table(check.sql, table))
    check.report.refuse(check.sql.error, "REPAIR TABLE " + name + ';');
}

void rehearse_upgrade(const Check &check) {
  Report &report = check.report;
  check_foreign_keys(check);
  // After a crash of the rehearsal, which is then the finding.
  if (!report.visit("The system tables")) return;
  try {
    rehearse_system_tables(check.sql);
  } catch (const Failure &failure) {
    return report.refuse(failure.what(), "");
  }
  for_each_object([&](const Object &view) {
    const std::string name = view.quoted_name();
    if (view.is_view() && report.visit("View " + name + " after the upgrade") &&
        !upgrade_view(check.sql, view))
      report.refuse(check.sql.error, "DROP VIEW " + name + kThenRewrite);
  });
}

}  // namespace mysql5
}  // namespace outrider
