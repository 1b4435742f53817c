// SPDX-License-Identifier: GPL-2.0-only
/* Repairs of the order of InnoDB's page writes, syncs and checkpoints. A write that ends
while its file is being synced may have missed that sync. */
#pragma once

#include "fil0fil.h"

#include <atomic>
#include <vector>

#include "../upstream_innodb.h"

namespace outrider {
namespace durability {

/** Counts a tablespace's finished writes. Sharing a counter only costs a second sync. */
inline std::atomic<uint32_t> &finished_writes(const fil_space_t &space) {
  static std::atomic<uint32_t> counters[256];
  return counters[space.id % 256];
}

/** What one round must sync. A file that is written without pause stays listed, so a
round that ran until the list is empty might never end. Needs fil_system.mutex. */
inline std::vector<uint32_t> unsynced_space_ids() {
  std::vector<uint32_t> ids;
  for (const fil_space_t &space : fil_system.unflushed_spaces) ids.push_back(space.id);
  return ids;
}

/** Call once a checkpoint's LSN is chosen. Stock syncs before that, and pages whose
writes end in between leave the flush list unsynced. */
inline void sync_before_checkpoint() {
  if (!upstream::never_syncs()) fil_flush_file_spaces();
}

/** Opens files by the doublewrite copy of their first page. Stock takes a file whose
first page is torn for missing, and so never restores it. */
void open_files_by_doublewrite_copy(lsn_t from, lsn_t to);

}  // namespace durability
}  // namespace outrider
