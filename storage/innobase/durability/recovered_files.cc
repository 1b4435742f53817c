// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "dict0types.h"
#include "fsp0file.h"
#include "log.h"

#include "recovered_files.h"

#include "durability/ddl_recovery.h"

#include <fstream>

namespace outrider {
namespace durability {

namespace {

/** @return 0 if recovery has not opened the file */
uint32_t opened_as(const std::string &path) {
  uint32_t space_id = 0;
  mysql_mutex_lock(&fil_system.mutex);
  for (const fil_space_t &space : fil_system.space_list)
    if (space.chain.start && space.chain.start->name == path) space_id = space.id;
  mysql_mutex_unlock(&fil_system.mutex);
  return space_id;
}

/** If recovery has opened the file, the tablespace goes too: purge would delete whatever
has that name by then. */
void drop_file(const std::string &path) {
  if (const uint32_t space_id = opened_as(path)) {
    const pfs_os_file_t file = fil_delete_tablespace(space_id);
    if (file != OS_FILE_CLOSED) os_file_close(file);
  }
  os_file_delete_if_exists(innodb_data_file_key, path.c_str(), nullptr);
}

bool has_other_path(uint32_t space_id, const std::string &path) {
  mysql_mutex_lock(&fil_system.mutex);
  const fil_space_t *space = fil_space_get_by_id(space_id);
  const bool has_other = space && space->chain.start->name != path;
  mysql_mutex_unlock(&fil_system.mutex);
  return has_other;
}

}  // namespace

void rename_recovered_files(const std::map<uint32_t, std::string> &paths) {
  for (const auto &renamed : paths) {
    const char *path = renamed.second.c_str();
    if (!has_other_path(renamed.first, renamed.second) || !access(path, F_OK)) continue;
    // Opens the file, so that no page write looks for it by name meanwhile.
    fil_space_t *space = fil_space_t::get(renamed.first);
    if (!space) continue;
    // The file then keeps the name that the rollback would give it.
    if (space->rename(path, false) != DB_SUCCESS)
      sql_print_warning("InnoDB: Cannot give the recovered tablespace %u the name '%s'",
                        renamed.first, path);
    space->release();
  }
}

uint32_t space_id_in(const std::string &path) {
  // Its first page may so far be only in the buffer pool.
  if (const uint32_t space_id = opened_as(path)) return space_id;
  char header[FIL_PAGE_DATA];
  std::ifstream file(path, std::ios::binary);
  if (!file) return errno == ENOENT ? 0 : SRV_SPACE_ID_UPPER_BOUND;
  if (!file.read(header, sizeof header)) return file.bad() ? SRV_SPACE_ID_UPPER_BOUND : 0;
  return mach_read_from_4(reinterpret_cast<byte *>(header) + FIL_PAGE_SPACE_ID);
}

void drop_files_of(const std::string &name) {
  for (const std::string &path : files_of(name)) drop_file(path);
  RemoteDatafile::delete_link_file({name.data(), name.size()});
}

std::vector<std::string> files_of(const std::string &table_name) {
  const fil_space_t::name_type name{table_name.data(), table_name.size()};
  std::vector<std::string> paths;
  if (char *path = fil_make_filepath(nullptr, name, IBD, false)) {
    paths.emplace_back(path);
    ut_free(path);
  }
  RemoteDatafile link;
  if (const char *path = link.open_link_file(name)) paths.emplace_back(path);
  return paths;
}

void drop_orphaned_files(const char *table_name) {
  if (ddl::owns_dropped_name) drop_files_of(table_name);
}

void make_way_for_rename(fil_space_t::name_type new_name, const char *new_path,
                         bool is_rollback) {
  if (is_rollback) {
    RemoteDatafile::delete_link_file(new_name);
    os_file_delete_if_exists(innodb_data_file_key, new_path, nullptr);
  } else if (ddl::owns_new_name) {
    drop_files_of({new_name.data(), new_name.size()});
    drop_file(new_path);
  }
}

}  // namespace durability
}  // namespace outrider
