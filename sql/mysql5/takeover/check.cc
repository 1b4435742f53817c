// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_sys.h>

#include "check.h"

#include "mysql5/files.h"
#include "mysql5/options/arguments.h"
#include "rehearsal.h"
#include "shadow.h"

namespace outrider {
namespace mysql5 {

static void check_database(Report &report, const std::string &folder) {
  const std::string name = quoted(decoded(folder)), key = "default-collation=";
  if (!report.visit("Database " + name)) return;
  for (const std::string &line : split(read_start(folder + "/db.opt", 4096), '\n'))
    if (!line.compare(0, key.size(), key) &&
        !get_charset_by_name(&line[key.size()], MYF(MY_UTF8_IS_UTF8MB3)))
      report.refuse("its collation " + line.substr(key.size()) + " does not exist here",
                    "ALTER DATABASE " + name + " CHARACTER SET utf8mb4;");
}

void check(bool has_data, const std::string &real_directory, Report &report) {
  Sql sql;
  Room room;
  const Check context = {sql, report, has_data, real_directory, room};
  check_server(context);
  if (has_data) check_room_to_start(context);
  for (const std::string &folder : database_folders(".")) check_database(report, folder);
  for_each_object([&](const Object &object) {
    if (!object.is_view() && report.visit("Table " + object.quoted_name()))
      check_table(context, object);
  });
  check_stored_code(context);
  // Last, because it changes the shadow.
  if (has_data && report.findings.empty()) rehearse_upgrade(context);
}

}  // namespace mysql5
}  // namespace outrider
