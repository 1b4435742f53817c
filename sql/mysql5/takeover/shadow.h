// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <string>
#include <vector>

namespace outrider {
namespace mysql5 {

/** Makes a data directory in which a server can open another's tables and write to none
of its files. Definitions and grant tables are copied. Rows are linked, and are only read.
*/
void make_shadow(const std::string &directory, const std::string &shadow,
                 bool links_innodb);

/** The folders of a data directory that may be databases. */
std::vector<std::string> database_folders(const std::string &directory);

}  // namespace mysql5
}  // namespace outrider
