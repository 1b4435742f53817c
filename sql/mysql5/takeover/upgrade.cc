// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "upgrade.h"

#include "catalog.h"
#include "layout.h"
#include "mysql5/files.h"
#include "mysql5/start/initialize.h"
#include "replica.h"
#include "room.h"

namespace outrider {
namespace mysql5 {

namespace {

/** For CHECK and REPAIR, whose last row has the verdict. */
bool ends_ok(Sql &sql, const std::string &statement) {
  if (!sql.attempt(statement) || sql.rows.empty()) return false;
  sql.error = sql.rows.front().back();
  for (const Sql::Row &row : sql.rows)
    if (row.back().find("Number of rows changed") != std::string::npos) return false;
  const std::string &verdict = sql.rows.back().back();
  return verdict == "OK" || verdict == "Table is already up to date";
}

/** A copy sorts its indexes in tmpdir if that is sure to have room, and else in place. */
void choose_how_to_sort(Sql &sql, const Object &table) {
  const bool fits = Room().has(mysql_tmpdir, 3 * size_of(sql, table));
  sql.attempt(std::string("SET GLOBAL innodb_alter_copy_bulk = ") + (fits ? "1" : "0"));
  sql.attempt(std::string("SET GLOBAL myisam_max_sort_file_size = ") +
              (fits ? "DEFAULT" : "0"));
}

bool is_laid_out_wrongly(Sql &sql, Report &report, const Object &table) {
  if (report.proven.count(printable(table.quoted_name()))) return false;
  Layout layout;
  sql.with_table(table.database, table.name,
                 [&](TABLE *opened) { layout = verify_layout(opened, true); });
  if (!layout.fault.empty()) report.note(layout.fault + ", so it is rebuilt");
  return !layout.fault.empty();
}

bool copy_table(Sql &sql, const Object &table) {
  choose_how_to_sort(sql, table);
  sql_print_information("Upgrade: copying %s", printable(table.quoted_name()).c_str());
  // A table stays in the kind of tablespace that it was in.
  sql.attempt(std::string("SET GLOBAL innodb_file_per_table = ") +
              (table.has_file(".ibd") || table.has_file(".isl") ? "1" : "0"));
  return sql.attempt("ALTER TABLE " + table.quoted_name() + " FORCE, ALGORITHM = COPY");
}

bool upgrade_table(Sql &sql, Report &report, const Object &table) {
  const std::string name = table.quoted_name();
  const TableFacts facts = table.facts();
  // The server makes this file for 5.7's own partitions, and may have been cut short.
  if (facts.engine == "InnoDB" && !facts.partitioning.empty()) {
    sql.run("FLUSH TABLES " + name);
    unlink((table.path + ".par").c_str());
  }
  if (needs_copy(facts) ||
      (facts.is_laid_out_by_server && is_laid_out_wrongly(sql, report, table)))
    return copy_table(sql, table) && sql.can_open(name);
  if (!sql.can_open(name)) return false;
  if (!facts.partitioning.empty() && exists(table.path + ".par"))
    sync_path(table.path + ".par");
  if (is_up_to_date(sql, table)) return true;
  return cannot_be_copied(facts) ? repair_table(sql, table) : copy_table(sql, table);
}

}  // namespace

bool is_up_to_date(Sql &sql, const Object &table) {
  // A read-only InnoDB fails each table with AUTO_INCREMENT, unless the server is so too.
  const auto was_read_only = opt_readonly;
  if (sql.run("SELECT @@innodb_read_only")[0][0] != "0") opt_readonly = true;
  const bool is_ok = ends_ok(sql, "CHECK TABLE " + table.quoted_name() + " FOR UPGRADE");
  opt_readonly = was_read_only;
  return is_ok || sql.error.find("doesn't support check") != std::string::npos;
}

bool repair_table(Sql &sql, const Object &table) {
  return ends_ok(sql, "REPAIR TABLE " + table.quoted_name());
}

bool upgrade_view(Sql &sql, const Object &view) {
  // MySQL numbers a view's ALGORITHM the other way round.
  return ends_ok(sql, "REPAIR VIEW " + view.quoted_name() + " FROM MYSQL") &&
         sql.can_open(view.quoted_name());
}

void upgrade(Report &report) {
  Sql sql;
  sql_print_information("Upgrade: taking over from MySQL");
  // InnoDB logs errors about the tables of its statistics until they are upgraded.
  const std::string keeps_statistics = sql.run("SELECT @@innodb_stats_persistent")[0][0];
  sql.run("SET GLOBAL innodb_stats_persistent = 0");
  carry_replication_over(sql);
  upgrade_system_tables(sql);
  sql.run("SET GLOBAL innodb_stats_persistent = " + keeps_statistics);
  // Otherwise ALTER deletes a MyISAM table before its copy is synced.
  sql.run("SET GLOBAL flush = 1");
  for_each_object([&](const Object &table) {
    if (table.is_view()) return;
    report.visit("Table " + table.quoted_name());
    try {
      if (!upgrade_table(sql, report, table)) report.refuse(sql.error, "");
    } catch (const Damaged &) {
      report.refuse("its .frm file is damaged", "");
    }
  });
  for_each_object([&](const Object &view) {
    if (!view.is_view()) return;
    report.visit("View " + view.quoted_name());
    if (!upgrade_view(sql, view)) report.refuse(sql.error, "");
  });
  for (const Finding &finding : report.findings)
    sql_print_error("Upgrade: %s: %s", finding.object.c_str(), finding.problem.c_str());
  if (report.findings.empty()) write_upgrade_info(".");
}

}  // namespace mysql5
}  // namespace outrider
