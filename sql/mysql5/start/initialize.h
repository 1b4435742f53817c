// SPDX-License-Identifier: GPL-2.0-only
// --initialize and --initialize-insecure, as a bootstrap from SQL that is built in.
#pragma once

#include <string>

#include "directory.h"

namespace outrider {
namespace mysql5 {

/** Makes the directory, which must be empty, and has the server fill it and exit.
@return the warning that tells root's password */
std::string prepare_initialize(const Directory &directory, bool has_password,
                               Arguments *arguments);

/** What tells mariadb-upgrade that it has nothing to do. */
void write_upgrade_info(const std::string &directory);

}  // namespace mysql5
}  // namespace outrider
