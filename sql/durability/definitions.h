// SPDX-License-Identifier: GPL-2.0-only
// The switch and the counter of the syncs that file_changes.h adds to DDL.
#pragma once

#include <my_global.h>

namespace outrider {
namespace binlog {

extern my_bool sync_definitions;
size_t definition_syncs();
/** sync_frm is how a site asks for durable DDL, with or without a binary log. */
bool definitions_are_synced();
/** The same, and counts a sync if the answer is yes. */
bool wants_definition_sync();

}  // namespace binlog
}  // namespace outrider
