// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "fil0fil.h"

#include <algorithm>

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

/** Removes the file of a table that is not in the dictionary. If recovery has opened it,
the tablespace goes too: purge would delete whatever has that name by then. */
void drop_orphaned_file(char *table_name);

}  // namespace durability
}  // namespace outrider
