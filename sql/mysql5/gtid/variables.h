// SPDX-License-Identifier: GPL-2.0-only
// The variables and counters of GTIDs. They exist only in 5.7 mode.
#pragma once

#include <string>

namespace outrider {
namespace gtid {

/** Call it before the options are read, with the settings known. */
void add_variables();
/** Call it once plugins are loaded. */
void add_counters();

/** What server_uuid says. Call it before any session exists. */
void show_uuid(const std::string &uuid);

}  // namespace gtid
}  // namespace outrider
