// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "dict0types.h"

#include "recovered_files.h"

namespace outrider {
namespace durability {

void drop_orphaned_file(char *table_name) {
  char *path = fil_make_filepath(nullptr, table_name_t(table_name), IBD, false);
  if (!path) return;
  uint32_t space_id = 0;
  mysql_mutex_lock(&fil_system.mutex);
  for (const fil_space_t &space : fil_system.space_list)
    if (space.chain.start && !strcmp(space.chain.start->name, path)) space_id = space.id;
  mysql_mutex_unlock(&fil_system.mutex);
  if (space_id) {
    const pfs_os_file_t file = fil_delete_tablespace(space_id);
    if (file != OS_FILE_CLOSED) os_file_close(file);
  }
  os_file_delete_if_exists(innodb_data_file_key, path, nullptr);
  ut_free(path);
}

}  // namespace durability
}  // namespace outrider
