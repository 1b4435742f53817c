// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "mysqld.h"

#include "definitions.h"

#include <atomic>

namespace outrider {
namespace binlog {

my_bool sync_definitions;

static std::atomic<size_t> syncs;

bool definitions_are_synced() { return sync_definitions && opt_sync_frm; }

bool wants_definition_sync() {
  const bool wanted = definitions_are_synced();
  syncs += wanted;
  return wanted;
}

size_t definition_syncs() { return syncs; }

}  // namespace binlog
}  // namespace outrider
