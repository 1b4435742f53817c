// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "btr0pcur.h"
#include "dict0boot.h"
#include "dict0load.h"
#include "log.h"
#include "srv0srv.h"

#include "../upstream_innodb.h"
#include "durability/ddl_recovery.h"
#include "old_copies.h"
#include "recovered_files.h"

#include <fnmatch.h>
#include <my_dir.h>

#include <map>
#include <set>

namespace outrider {
namespace durability {

namespace {

std::vector<std::string> entries_of(const std::string &folder) {
  std::vector<std::string> names;
  if (MY_DIR *listing = my_dir(folder.c_str(), MYF(0))) {
    for (size_t i = 0; i < listing->number_of_files; i++)
      names.emplace_back(listing->dir_entry[i].name);
    my_dirend(listing);
  }
  return names;
}

/** As InnoDB names tables. MySQL's names have a second number, and are left alone. */
std::set<std::string> temporary_names_on_disk() {
  std::set<std::string> names;
  for (const std::string &database : entries_of(fil_path_to_mysql_datadir))
    for (const std::string &file :
         entries_of(fil_path_to_mysql_datadir + ('/' + database)))
      if (!fnmatch("#sql-ib+([0-9]).@(ibd|isl)", file.c_str(), FNM_EXTMATCH))
        names.insert(database + '/' + file.substr(0, file.rfind('.')));
  return names;
}

/** A file under a temporary name can still be a table's only one. */
void spare_those_in_use(std::set<std::string> &names) {
  std::multimap<uint32_t, std::string> names_by_space;
  for (const std::string &name : names)
    for (const std::string &path : files_of(name))
      names_by_space.emplace(space_id_in(path), name);
  names_by_space.erase(TRX_SYS_SPACE);
  const auto spare = [&](uint32_t space_id) {
    const auto users = names_by_space.equal_range(space_id);
    for (auto user = users.first; user != users.second; ++user) names.erase(user->second);
  };
  spare(SRV_SPACE_ID_UPPER_BOUND);

  btr_pcur_t cursor;
  upstream::MiniTransaction mtr;
  dict_sys.lock(SRW_LOCK_CALL);
  mtr.start();
  dberr_t error =
      cursor.open_leaf(true, dict_sys.sys_tables->indexes.start, BTR_SEARCH_LEAF, &mtr);
  while (error == DB_SUCCESS && btr_pcur_move_to_next_user_rec(&cursor, &mtr)) {
    const rec_t *record = btr_pcur_get_rec(&cursor);
    if (rec_get_deleted_flag(record, 0)) continue;
    ulint length;
    const byte *name = rec_get_nth_field_old(record, DICT_FLD__SYS_TABLES__NAME, &length);
    names.erase(std::string(name, name + length));
    spare(mach_read_from_4(
        rec_get_nth_field_old(record, DICT_FLD__SYS_TABLES__SPACE, &length)));
  }
  // A dictionary that could not be read to its end proves nothing.
  if (error != DB_SUCCESS || !btr_pcur_is_after_last_in_tree(&cursor)) names.clear();
  mtr.commit();
  dict_sys.unlock();
}

}  // namespace

void remove_old_copies() {
  if (!ddl::follows_crash || srv_force_recovery || high_level_read_only ||
      srv_operation != SRV_OPERATION_NORMAL)
    return;
  std::set<std::string> names = temporary_names_on_disk();
  if (!names.empty()) spare_those_in_use(names);
  for (const std::string &name : names) {
    sql_print_information("InnoDB: Removing '%s', the old copy of a rebuilt table",
                          name.c_str());
    drop_files_of(name);
  }
}

}  // namespace durability
}  // namespace outrider
