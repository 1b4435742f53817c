// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "btr0pcur.h"
#include "dict0dict.h"

#include "../upstream_innodb.h"
#include "referenced_tables.h"

namespace outrider {
namespace durability {

namespace {

/** It may also say so of a name that differs in case, or of a key that has been dropped.
 */
bool may_be_referenced(const char *table_name) {
  dict_index_t *by_parent = dict_sys.sys_foreign->indexes.end;
  ut_ad(!strcmp(by_parent->fields[0].name, "REF_NAME"));
  mem_heap_t *heap = mem_heap_create(256);
  dtuple_t *key = dtuple_create(heap, 1);
  dfield_set_data(dtuple_get_nth_field(key, 0), table_name, strlen(table_name));
  dict_index_copy_types(key, by_parent, 1);

  btr_pcur_t cursor;
  cursor.btr_cur.page_cur.index = by_parent;
  upstream::MiniTransaction mtr;
  mtr.start();
  bool is_found = false;
  if (btr_pcur_open_on_user_rec(key, BTR_SEARCH_LEAF, &cursor, &mtr) == DB_SUCCESS &&
      btr_pcur_is_on_user_rec(&cursor)) {
    ulint length;
    const auto *name = reinterpret_cast<const char *>(
        rec_get_nth_field_old(btr_pcur_get_rec(&cursor), 0, &length));
    is_found = length == strlen(table_name) && !strncasecmp(name, table_name, length);
  }
  mtr.commit();
  mem_heap_free(heap);
  return is_found;
}

}  // namespace

void load_if_referenced(const char *table_name) {
  ut_ad(dict_sys.locked());
  const span<const char> name{table_name, strlen(table_name)};
  if (dict_sys.sys_foreign && !dict_sys.find_table(name) && may_be_referenced(table_name))
    dict_sys.load_table(name, DICT_ERR_IGNORE_FK_NOKEY);
}

}  // namespace durability
}  // namespace outrider
