// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log.h"

#include "full_disk.h"

#include <sys/statvfs.h>

#include "error_action.h"

namespace outrider {
namespace binlog {

namespace {

constexpr unsigned kRestsPerSecond = 4;
constexpr unsigned kRestsPerMessage = 600 * kRestsPerSecond;

bool has_room_for_files(const char *name) {
  // For the new log, the note that names it, and their entries in the folder and index.
  constexpr uint64_t kBytes = 64 << 10, kFiles = 2;
  struct statvfs space;
  if (statvfs(name, &space) || !space.f_blocks) return true;
  const uint64_t blocks = geteuid() ? space.f_bavail : space.f_bfree;
  return blocks * space.f_frsize >= kBytes && (!space.f_files || space.f_ffree >= kFiles);
}

}  // namespace

bool SpaceWait::outlasts(int error) {
  if (error != ENOSPC && error != EDQUOT) return false;
  if (m_rests++ % kRestsPerMessage == 0)
    sql_print_warning(
        "Disk is full writing the binary log: %s. Commits wait until space is freed, and "
        "so do KILL and a shutdown.",
        strerror(error));
  THD *const thd = current_thd;
  PSI_stage_info before;
  if (thd) {
    thd->backup_stage(&before);
    THD_STAGE_INFO(thd, stage_waiting_for_disk_space);
  }
  my_sleep(1000000 / kRestsPerSecond);
  if (thd) THD_STAGE_INFO(thd, before);
  return true;
}

void wait_for_room_to_rotate(const char *log_name) {
  for (SpaceWait wait; aborts_on_failure() && !has_room_for_files(log_name);)
    wait.outlasts(ENOSPC);
}

}  // namespace binlog
}  // namespace outrider
