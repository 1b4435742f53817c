// SPDX-License-Identifier: GPL-2.0-only
#pragma once

namespace outrider {
namespace binlog {

/** Whether some process has the file open for writing, as far as the kernel will say. */
bool has_writer(const char *path);

}  // namespace binlog
}  // namespace outrider
