// SPDX-License-Identifier: GPL-2.0-only
#include "shadow.h"

#include <unistd.h>

#include "mysql5/files.h"

namespace outrider {
namespace mysql5 {

namespace {

/** MyISAM writes to the head of its index file, and a table scan reads no more of it. */
const size_t kIndexHeadSize = size_t{256} << 10;

bool has_ending(const std::string &name, std::initializer_list<const char *> endings) {
  for (const char *ending : endings)
    if (ends_with(name, ending)) return true;
  return false;
}

bool is_for_tls(const std::string &name) {
  return has_ending(name, {".pem", ".crt", ".key"});
}

void link_file(const std::string &target, const std::string &link) {
  if (symlink(target.c_str(), link.c_str())) fail("create", link);
}

void shadow_file(const std::string &from, const std::string &to, bool is_system,
                 bool links_innodb) {
  if (has_ending(from, {".frm", ".par", ".opt", ".TRG", ".TRN", ".MRG", ".CSM"}) ||
      (is_system && has_ending(from, {".MYI", ".MYD"})) ||
      (links_innodb && ends_with(from, ".isl")))
    copy_file(from, to);
  // The rehearsal replaces the log tables, and the server would delete a link's target.
  else if (is_system && ends_with(from, ".CSV"))
    write_durably(to, "");
  else if (ends_with(from, ".MYI"))
    copy_file(from, to, kIndexHeadSize);
  else if (has_ending(from, {".MYD", ".ARZ", ".CSV"}) || is_for_tls(from) ||
           (links_innodb && ends_with(from, ".ibd")))
    link_file(from, to);
}

}  // namespace

std::vector<std::string> database_folders(const std::string &directory) {
  std::vector<std::string> folders;
  for (const std::string &name : names_in(directory))
    if (name[0] != '.' && name != "lost+found" && is_folder(resolve(name, directory)))
      folders.push_back(name);
  return folders;
}

void make_shadow(const std::string &directory, const std::string &shadow,
                 bool links_innodb) {
  remove_tree(shadow);
  make_folder(shadow);
  // What options name relative to the directory.
  for (const std::string &name : names_in(directory))
    if (is_for_tls(name) || (links_innodb && !name.compare(0, 6, "ibdata")))
      link_file(resolve(name, directory), resolve(name, shadow));

  for (const std::string &database : database_folders(directory)) {
    const std::string from = resolve(database, directory), to = resolve(database, shadow);
    make_folder(to);
    for (const std::string &name : names_in(from))
      shadow_file(resolve(name, from), resolve(name, to),
                  database == "mysql" || database == "sys", links_innodb);
  }
}

}  // namespace mysql5
}  // namespace outrider
