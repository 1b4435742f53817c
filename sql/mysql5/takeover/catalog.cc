// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_table.h"

#include "catalog.h"

#include "mysql5/files.h"
#include "shadow.h"
#include "sql.h"

namespace outrider {
namespace mysql5 {

std::string Object::quoted_name() const { return quoted(database, name); }

bool Object::has_file(const char *extension) const {
  for (const std::string &file : files)
    if (ends_with(file, extension)) return true;
  return false;
}

bool Object::is_view() const { return read_start(path + ".frm", 9) == "TYPE=VIEW"; }

TableFacts Object::facts() const {
  const std::string file = read_start(path + ".frm", size_t{1} << 20);
  return read_table_facts(Bytes(file));
}

bool needs_copy(const TableFacts &facts) {
  return facts.has_json || facts.has_generated ||
         facts.tablespaces.count("innodb_system");
}

std::string decoded(const std::string &file_name) {
  char name[FN_REFLEN + 1];
  return std::string(name,
                     filename_to_tablename(file_name.c_str(), name, sizeof name, true));
}

void for_each_object(const std::function<void(const Object &)> &action) {
  for (const std::string &folder : database_folders(".")) {
    if (folder == "performance_schema") continue;
    const std::set<std::string> names = names_in(folder);
    for (const std::string &file : names) {
      // A name with # is what an interrupted ALTER TABLE left.
      if (!ends_with(file, ".frm") || file[0] == '#') continue;
      const std::string stem = file.substr(0, file.size() - 4);
      Object object = {decoded(folder), decoded(stem), resolve(stem, folder), {}};
      for (const std::string &prefix : {stem + '#', stem + '.'})
        for (auto name = names.lower_bound(prefix);
             name != names.end() && !name->compare(0, prefix.size(), prefix); ++name)
          object.files.push_back(resolve(*name, folder));
      action(object);
    }
  }
}

}  // namespace mysql5
}  // namespace outrider
