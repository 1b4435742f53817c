// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "os0file.h"

namespace outrider {
namespace durability {

/** False in mariabackup, which has no such option and whose log takes no commits. */
extern my_bool zero_fill_redo;
size_t redo_zeros_written();

/** Gives a new redo log its size. Space that is only reserved makes each sync of the
first lap commit the file system's journal, so this writes it too.
@return whether it worked; if not, the cause has been logged */
bool size_redo_log(const char *name, os_file_t file, os_offset_t size);

}  // namespace durability
}  // namespace outrider
