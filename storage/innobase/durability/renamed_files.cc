// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "btr0pcur.h"
#include "dict0boot.h"
#include "dict0dict.h"
#include "log.h"

#include "../upstream_innodb.h"
#include "renamed_files.h"

#include <fstream>
#include <string>
#include <vector>

namespace outrider {
namespace durability {

namespace {

/** Committed or not. */
std::vector<std::string> names;

std::string path_of(const std::string &name) {
  return std::string(fil_path_to_mysql_datadir) + '/' + name + ".ibd";
}

bool holds_space(const std::string &path, uint32_t space_id) {
  char header[FIL_PAGE_DATA];
  return std::ifstream(path, std::ios::binary).read(header, sizeof header) &&
         mach_read_from_4(reinterpret_cast<byte *>(header) + FIL_PAGE_SPACE_ID) ==
             space_id;
}

}  // namespace

void remember_names(table_id_t table_id) {
  names.clear();
  byte id[8];
  mach_write_to_8(id, table_id);
  mem_heap_t *heap = mem_heap_create(256);
  dict_index_t *by_id = dict_table_get_next_index(dict_sys.sys_tables->indexes.start);
  dtuple_t *key = dtuple_create(heap, 1);
  dfield_set_data(dtuple_get_nth_field(key, 0), id, sizeof id);
  dict_index_copy_types(key, by_id, 1);

  btr_pcur_t cursor;
  cursor.btr_cur.page_cur.index = by_id;
  upstream::MiniTransaction mtr;
  mtr.start();
  bool has_record =
      btr_pcur_open_on_user_rec(key, BTR_SEARCH_LEAF, &cursor, &mtr) == DB_SUCCESS &&
      btr_pcur_is_on_user_rec(&cursor);
  for (; has_record; has_record = btr_pcur_move_to_next_user_rec(&cursor, &mtr)) {
    const rec_t *record = btr_pcur_get_rec(&cursor);
    ulint length;
    if (mach_read_from_8(rec_get_nth_field_old(record, DICT_FLD__SYS_TABLE_IDS__ID,
                                               &length)) != table_id)
      break;
    const byte *name =
        rec_get_nth_field_old(record, DICT_FLD__SYS_TABLE_IDS__NAME, &length);
    names.emplace_back(name, name + length);
  }
  mtr.commit();
  mem_heap_free(heap);
}

void take_back_renamed_file(const dict_table_t &table) {
  const std::string path = path_of(table.name.m_name);
  if (srv_read_only_mode || !access(path.c_str(), F_OK)) return;
  for (const std::string &name : names) {
    const std::string other = path_of(name);
    if (!holds_space(other, table.space_id) ||
        my_rename(other.c_str(), path.c_str(), MYF(MY_WME | MY_SYNC_DIR)))
      continue;
    sql_print_information("InnoDB: Renamed '%s' back to '%s'", other.c_str(),
                          path.c_str());
    return;
  }
}

}  // namespace durability
}  // namespace outrider
