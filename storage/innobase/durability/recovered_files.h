// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "fil0fil.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace outrider {
namespace durability {

/** Gives a file that recovery rebuilds its pages, and at least the size of a new file:
stock's next recovery, and IMPORT TABLESPACE, refuse a smaller one.
@return whether that succeeded */
inline bool extend_recovered_file(const fil_node_t &node, uint32_t pages,
                                  bool is_sparse) {
  const os_offset_t size =
      std::max((os_offset_t{pages} * node.space->physical_size()) & ~os_offset_t{4095},
               os_offset_t{FIL_IBD_FILE_INITIAL_SIZE} << srv_page_size_shift);
  return os_file_get_size(node.handle) >= size ||
         os_file_set_size(node.name, node.handle, size, is_sparse);
}

/** Replays the renames of the files that recovery has rebuilt. If a file kept its old
name, the rollback would log no rename back, and the next recovery would replay the first
alone.
@param paths the last name that the redo log gives each tablespace */
void rename_recovered_files(const std::map<uint32_t, std::string> &paths);

/** Whether a later record of the redo log gives the file its old name back.
@param rename  an element of `renames`, which are in the order of the log */
template <class Rename>
bool is_undone(const Rename &rename, const std::vector<Rename> &renames) {
  return std::any_of(&rename + 1, renames.data() + renames.size(),
                     [&](const Rename &later) {
                       return later.id == rename.id && later.to == rename.from;
                     });
}

/** Where a table of this name would have its file, and where its .isl file points. */
std::vector<std::string> files_of(const std::string &table_name);

/** @return 0 if the file is missing or has no first page yet, and
SRV_SPACE_ID_UPPER_BOUND if it cannot be read */
uint32_t space_id_in(const std::string &path);

void drop_files_of(const std::string &name);

/** For a table that is being dropped and is not in the dictionary. If DDL recovery is
repeating the drop, removes the files that the first attempt left. */
void drop_orphaned_files(const char *table_name);

/** Removes what a crash left under a name that the dictionary has given to this table. */
void make_way_for_rename(fil_space_t::name_type new_name, const char *new_path,
                         bool is_rollback);

}  // namespace durability
}  // namespace outrider
