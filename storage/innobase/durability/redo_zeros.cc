// SPDX-License-Identifier: GPL-2.0-only
#include "redo_zeros.h"

#include "log.h"

#include <my_service_manager.h>

#include <atomic>
#include <memory>

namespace outrider {
namespace durability {

my_bool zero_fill_redo;

static std::atomic<size_t> bytes_written;
size_t redo_zeros_written() { return bytes_written; }

bool size_redo_log(const char *name, os_file_t file, os_offset_t size) {
  if (!os_file_set_size(name, file, size)) return false;
  if (!zero_fill_redo) return true;

  constexpr size_t kPieceBytes = size_t{1} << 20;
  const std::unique_ptr<void, void (*)(void *)> zeros(aligned_malloc(kPieceBytes, 4096),
                                                      aligned_free);
  if (!zeros) return true;
  memset(zeros.get(), 0, kPieceBytes);
  for (os_offset_t offset = 0; offset < size; offset += kPieceBytes) {
    // A log of many gigabytes takes longer than systemd waits for a start.
    if (offset % (256 * kPieceBytes) == 0)
      service_manager_extend_timeout(INNODB_EXTEND_TIMEOUT_INTERVAL,
                                     "InnoDB: writing the new redo log");
    const size_t length = std::min<os_offset_t>(kPieceBytes, size - offset);
    if (os_file_write_func(IORequestWrite, name, file, zeros.get(), offset, length) !=
        DB_SUCCESS)
      return false;
    bytes_written += length;
  }
  return os_file_flush_func(file);
}

}  // namespace durability
}  // namespace outrider
