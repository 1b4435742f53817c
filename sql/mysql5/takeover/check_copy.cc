// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "check.h"

#include "layout.h"
#include "mysql5/files.h"
#include "mysql5/options/arguments.h"

namespace outrider {
namespace mysql5 {

namespace {

const uint64_t kMiB = 1 << 20;

/** Has the server judge the definition that the copy will have. */
bool accepts_definition(Sql &sql, const Object &table) {
  const std::string trial = quoted(table.database, "#outrider trial");
  if (sql.attempt("CREATE TABLE " + trial + " LIKE " + table.quoted_name()))
    return sql.attempt("DROP TABLE " + trial);
  return sql.met_read_only_engine();
}

/** Values that 5.7 tells apart may be equal here. */
void check_unique(const Check &check, const Object &table, const Index &index) {
  std::string query = "SELECT 1 FROM " + table.quoted_name() + " USE INDEX () WHERE TRUE";
  for (const std::string &part : index.parts) query += " AND " + part + " IS NOT NULL";
  query += " GROUP BY " + index.part_list() + " HAVING COUNT(*) > 1 LIMIT 1";
  if (!check.sql.attempt(query))
    check.report.refuse(check.sql.error, "");
  else if (!check.sql.rows.empty())
    check.report.refuse("two of its rows would be equal in the unique key " + index.name,
                        "ALTER TABLE " + table.quoted_name() + " DROP INDEX " +
                            index.name + "; (or change those rows)");
}

/** Such as 12M. */
uint64_t bytes_in(const std::string &size) {
  char *unit;
  const uint64_t number = strtoull(size.c_str(), &unit, 10);
  const size_t power = std::string("KMG").find(char(toupper(*unit)));
  return power == std::string::npos ? number : number << 10 * (power + 1);
}

/** The system tablespace never shrinks, so its free extents serve every copy in turn. */
bool fits_in_system_tablespace(const Check &check, const Object &table, uint64_t size) {
  const Sql::Row facts = check.sql.run(
      "SELECT IFNULL(MAX(data_free), 0), @@innodb_data_home_dir, @@innodb_data_file_path"
      " FROM information_schema.partitions WHERE table_schema = " +
      literal(table.database) + " AND table_name = " + literal(table.name))[0];
  const uint64_t free = std::stoull(facts[0]);
  if (size <= free) return true;
  // The last file is name:size, then :autoextend, then :max:size.
  const std::vector<std::string> last = split(split(facts[2], ';').back(), ':');
  const std::string file = facts[1].empty() ? last[0] : resolve(last[0], facts[1]);
  const uint64_t growth = size - free;
  return last.size() > 2 &&
         (last.size() < 5 || size_of_file(file) + growth <= bytes_in(last[4])) &&
         check.room.grow(file, growth);
}

void check_room(const Check &check, const Object &table, const TableFacts &facts) {
  // The copy's indexes may be less tightly packed.
  const uint64_t size = size_of(check.sql, table) * 3 / 2;
  const bool is_in_system =
      facts.engine == "InnoDB" && !table.has_file(".ibd") && !table.has_file(".isl");
  std::string place = resolve(table.path + ".frm", check.real_directory);
  for (const std::string &file : table.files) {
    const std::string text = ends_with(file, ".isl") ? read_start(file, FN_REFLEN) : "";
    if (!text.empty()) place = text.substr(0, text.find('\n'));
    if (ends_with(file, ".MYD")) place = file;
  }
  if (is_in_system ? !fits_in_system_tablespace(check, table, size)
                   : !check.room.has(place, size))
    check.report.refuse(std::string("it must be copied, and ") +
                            (is_in_system ? "the system tablespace" : "the disk") +
                            " has no room for " + std::to_string(size) + " more bytes",
                        "");
}

}  // namespace

void check_copy(const Check &check, const Object &table, const TableFacts &facts,
                bool is_outdated) {
  const bool is_copied = is_outdated || needs_copy(facts);
  Sql &sql = check.sql;
  Report &report = check.report;
  const std::string name = table.quoted_name();
  const size_t earlier_findings = report.findings.size();
  Layout layout;
  std::vector<Index> indexes;
  const bool is_open = sql.with_table(table.database, table.name, [&](TABLE *opened) {
    indexes = indexes_of(opened);
    if (facts.has_json || facts.has_generated) check_rows(check, opened, table);
    if (report.findings.size() != earlier_findings) return;
    if (is_copied)
      layout.has_homeless_row = has_homeless_row(opened);
    else
      layout = verify_layout(opened, false);
  });
  if (!is_open) return report.refuse(sql.error, "");
  if (layout.has_homeless_row)
    report.refuse("one of its rows would fit none of its partitions",
                  "ALTER TABLE " + name + " REMOVE PARTITIONING;");
  if (report.findings.size() != earlier_findings) return;
  if (!is_copied && layout.fault.empty()) return report.prove(name);

  if (!accepts_definition(sql, table))
    return report.refuse(sql.error,
                         "ALTER TABLE " + name + " ...; (without what the error names)");
  for (const Index &index : indexes)
    if (index.is_unique &&
        (is_outdated || index.has_virtual_part || index.has_doubtful_collation))
      check_unique(check, table, index);
  check_room(check, table, facts);
}

void check_room_to_start(const Check &check) {
  const Sql::Row redo =
      check.sql.run("SELECT @@innodb_log_group_home_dir, @@innodb_log_file_size")[0];
  // InnoDB's temporary file, and the grant tables twice: as they were, and in Aria.
  uint64_t system_size = 32 * kMiB;
  for (const std::string &name : names_in("mysql"))
    if (ends_with(name, ".MYD")) system_size += 3 * size_of_file("mysql/" + name);
  const auto require = [&](bool has_room, const std::string &folder, uint64_t bytes) {
    if (!has_room && check.report.visit("The folder " + literal(folder)))
      check.report.refuse("its disk has no room for the " + std::to_string(bytes) +
                              " bytes that the upgrade needs",
                          "");
  };
  const std::string &directory = check.real_directory;
  require(check.room.grow(directory + "/mysql", system_size), directory, system_size);
  // The new redo log is made beside the old ones.
  const uint64_t redo_size = std::stoull(redo[1]);
  require(check.room.grow(redo[0], redo_size), redo[0], redo_size);
}

}  // namespace mysql5
}  // namespace outrider
