// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "btr0pcur.h"
#include "dict0boot.h"
#include "dict0dict.h"
#include "log.h"

#include "../upstream_innodb.h"
#include "recovered_files.h"
#include "renamed_files.h"

#include <map>
#include <string>
#include <vector>

namespace outrider {
namespace durability {

namespace {

/** Committed or not, of the tables that have more than one. */
std::map<table_id_t, std::vector<std::string>> names;
bool has_names;

bool holds_space(const std::string &name, uint32_t space_id) {
  for (const std::string &path : files_of(name))
    if (space_id_in(path) == space_id) return true;
  return false;
}

}  // namespace

void remember_names() {
  if (has_names) return;
  has_names = true;
  dict_index_t *by_id = dict_table_get_next_index(dict_sys.sys_tables->indexes.start);
  btr_pcur_t cursor;
  upstream::MiniTransaction mtr;
  mtr.start();
  if (cursor.open_leaf(true, by_id, BTR_SEARCH_LEAF, &mtr) == DB_SUCCESS) {
    table_id_t last_id = 0;
    std::string last_name;
    while (btr_pcur_move_to_next_user_rec(&cursor, &mtr)) {
      const rec_t *record = btr_pcur_get_rec(&cursor);
      ulint length;
      const table_id_t id = mach_read_from_8(
          rec_get_nth_field_old(record, DICT_FLD__SYS_TABLE_IDS__ID, &length));
      const byte *field =
          rec_get_nth_field_old(record, DICT_FLD__SYS_TABLE_IDS__NAME, &length);
      const std::string name(field, field + length);
      if (id == last_id) {
        if (names[id].empty()) names[id].push_back(last_name);
        names[id].push_back(name);
      }
      last_id = id;
      last_name = name;
    }
  }
  mtr.commit();
}

void open_renamed_file(const dict_table_t &table) {
  const auto found = names.find(table.id);
  if (found == names.end() || holds_space(table.name.m_name, table.space_id)) return;
  for (const std::string &name : found->second) {
    if (holds_space(name, table.space_id) &&
        fil_ibd_open(table.space_id, dict_tf_to_fsp_flags(table.flags),
                     fil_space_t::VALIDATE_SPACE_ID, {name.data(), name.size()},
                     nullptr)) {
      sql_print_information("InnoDB: Found the file of '%s' under the name '%s'",
                            table.name.m_name, name.c_str());
      return;
    }
  }
}

}  // namespace durability
}  // namespace outrider
