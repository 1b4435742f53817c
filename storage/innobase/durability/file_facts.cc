// SPDX-License-Identifier: GPL-2.0-only
#include "file_facts.h"

#include <fcntl.h>
#include <linux/fiemap.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>

#include <fstream>
#include <string>

namespace outrider {
namespace durability {

namespace {

bool writes_through(dev_t device) {
  const std::string folder = "/sys/dev/block/" + std::to_string(major(device)) + ":" +
                             std::to_string(minor(device));
  // A partition's queue is its parent's.
  for (const char *queue : {"/queue/write_cache", "/../queue/write_cache"}) {
    std::ifstream setting(folder + queue);
    std::string mode;
    if (std::getline(setting, mode)) return mode == "write through";
  }
  return false;
}

/** ext4 accepts O_DIRECT for some files that it buffers anyway. */
const char *why_not_direct(int file) {
  constexpr const char *kBuffered = "it is not open for direct I/O";
  const int flags = fcntl(file, F_GETFL);
  if (flags < 0 || !(flags & O_DIRECT)) return kBuffered;
#ifdef STATX_DIOALIGN
  struct statx direct;
  if (!statx(file, "", AT_EMPTY_PATH, STATX_DIOALIGN, &direct) &&
      direct.stx_mask & STATX_DIOALIGN)
    return direct.stx_dio_offset_align ? nullptr : kBuffered;
  return "the kernel does not say whether its I/O is direct, as Linux 6.1 and later do "
         "for ext4";
#else
  return "this server was built with headers older than Linux 6.1, and cannot ask "
         "whether its I/O is direct";
#endif
}

}  // namespace

const char *why_overwrites_need_syncs(int file) {
  if (const char *reason = why_not_direct(file)) return reason;
  struct stat status;
  if (fstat(file, &status) || !writes_through(status.st_dev))
    return "the kernel does not say that its device writes through";
  // On XFS a plain cp can share the extents, and the next overwrite then allocates.
  struct statfs file_system;
  if (fstatfs(file, &file_system) || file_system.f_type != EXT4_SUPER_MAGIC)
    return "only on ext4 is an overwrite known to need no allocation";
  return nullptr;
}

std::vector<Range> written_extents(int file, Range span) {
  constexpr uint32_t kMostExtents = 512;
  std::vector<uint64_t> buffer(
      (sizeof(fiemap) + kMostExtents * sizeof(fiemap_extent)) / sizeof(uint64_t) + 1);
  auto *map = reinterpret_cast<fiemap *>(buffer.data());
  map->fm_start = span.first;
  map->fm_length = span.second - span.first;
  map->fm_extent_count = kMostExtents;

  std::vector<Range> written;
  if (ioctl(file, FS_IOC_FIEMAP, map)) return written;
  for (uint32_t i = 0; i < map->fm_mapped_extents; i++) {
    const fiemap_extent &extent = map->fm_extents[i];
    if (!(extent.fe_flags & ~uint32_t{FIEMAP_EXTENT_LAST | FIEMAP_EXTENT_MERGED}))
      written.emplace_back(extent.fe_logical, extent.fe_logical + extent.fe_length);
  }
  return written;
}

}  // namespace durability
}  // namespace outrider
