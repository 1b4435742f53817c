// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_sys.h>
#include <mysqld_error.h>

#include "check.h"

#include <fstream>

#include "mysql5/files.h"
#include "mysql5/gtid/mode.h"
#include "rehearsal.h"
#include "upgrade.h"

namespace outrider {
namespace mysql5 {

namespace {

/** MySQL's page compression is not MariaDB's. It may have been asked for and not done. */
bool has_compressed_pages(const Check &check, const Object &table) {
  const size_t page_size = std::stoul(check.sql.run("SELECT @@innodb_page_size")[0][0]);
  const size_t kTypeOffset = 24;
  const char kCompressed[] = {0, 14};
  for (std::string name : table.files) {
    if (ends_with(name, ".isl")) {
      name = read_start(name, FN_REFLEN);
      name = name.substr(0, name.find('\n'));
    }
    if (!ends_with(name, ".ibd")) continue;
    std::ifstream file(name, std::ios::binary);
    for (std::string page(page_size, '\0'); file.read(&page[0], long(page_size));)
      if (!page.compare(kTypeOffset, 2, kCompressed, 2)) return true;
  }
  return false;
}

void check_features(const Check &check, const Object &table, const TableFacts &facts) {
  Report &report = check.report;
  const std::string alter = "ALTER TABLE " + table.quoted_name() + ' ';
  std::string move_out = alter + "TABLESPACE innodb_file_per_table;";
  if (!facts.partitioning.empty())
    move_out = alter + "REMOVE PARTITIONING; " + move_out + " (then partition it again)";
  for (const std::string &tablespace : facts.tablespaces)
    if (tablespace != "innodb_system" && tablespace != "innodb_file_per_table" &&
        facts.engine == "InnoDB")
      report.refuse("it is in the general tablespace " + quoted(tablespace), move_out);
  if (!strcasecmp(facts.encryption.c_str(), "y"))
    report.refuse("it is encrypted with MySQL's keyring", alter + "ENCRYPTION = 'N';");
  if (!facts.compression.empty() && has_compressed_pages(check, table))
    report.refuse(
        "it has pages in MySQL's page compression",
        alter + "COMPRESSION = 'None'; OPTIMIZE TABLE " + table.quoted_name() + ';');
  for (const TableFacts::Parser &parser : facts.parsers)
    if (check.sql
            .run("SELECT 1 FROM information_schema.plugins WHERE plugin_name = " +
                 literal(parser.name))
            .empty())
      report.refuse("there is no full-text parser " + parser.name,
                    alter + "DROP INDEX " + quoted(parser.index) + ';');
  for (const unsigned collation : facts.collations) {
    if (get_charset(collation, MYF(0))) continue;
    const bool is_gb18030 = collation >= 248 && collation <= 250;
    report.refuse(is_gb18030
                      ? "there is no character set gb18030"
                      : "there is no collation number " + std::to_string(collation),
                  alter + "CONVERT TO CHARACTER SET utf8mb4;");
    break;
  }
}

}  // namespace

void check_table(const Check &check, const Object &table) {
  Sql &sql = check.sql;
  Report &report = check.report;
  const std::string name = table.quoted_name();
  TableFacts facts;
  try {
    facts = table.facts();
  } catch (const Damaged &) {
    return report.refuse("its .frm file is damaged",
                         "DROP TABLE " + name + "; (or restore it)");
  }
  const size_t earlier_findings = report.findings.size();
  check_features(check, table, facts);
  if (report.findings.size() != earlier_findings) return;

  if (!sql.can_open(name)) {
    if (check.has_data || sql.error_code != ER_NO_SUCH_TABLE_IN_ENGINE)
      report.refuse(sql.error,
                    sql.error_code == ER_UNKNOWN_STORAGE_ENGINE
                        ? "ALTER TABLE " + name + " ENGINE = InnoDB;"
                        : "ALTER TABLE " + name + " ...; (without what the error names)");
    return;
  }
  if (!check.has_data) return;
  if (facts.has_json && gtid::settings.wants_gtids &&
      sql.run("SHOW INDEX FROM " + name + " WHERE Non_unique = 0").empty())
    report.note(
        "it has JSON and no key, so a MySQL replica of this server may not find its "
        "rows");
  const bool is_outdated = !needs_copy(facts) && !is_up_to_date(sql, table);
  if (is_outdated && cannot_be_copied(facts))
    rehearse_repair(check, table);
  else if (is_outdated || facts.is_laid_out_by_server || needs_copy(facts))
    check_copy(check, table, facts, is_outdated);
}

}  // namespace mysql5
}  // namespace outrider
