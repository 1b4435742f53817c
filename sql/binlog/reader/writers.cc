// SPDX-License-Identifier: GPL-2.0-only
#include "writers.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>

namespace outrider {
namespace binlog {

namespace {

/** These refuse a lease whenever their server has delegated none. */
bool is_remote(int file) {
  constexpr uint32_t kCifs = 0xFF534D42, kSmb2 = 0xFE534D42;
  struct statfs volume;
  if (fstatfs(file, &volume)) return true;
  const uint32_t type = uint32_t(volume.f_type);
  return type == NFS_SUPER_MAGIC || type == kCifs || type == kSmb2;
}

}  // namespace

bool has_writer(const char *path) {
  const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return false;
  // Sent if someone opens the file during our lease. Unlike SIGIO, it is ignored.
  fcntl(file, F_SETSIG, SIGURG);
  const bool refused =
      fcntl(file, F_SETLEASE, F_RDLCK) && errno == EAGAIN && !is_remote(file);
  close(file);
  return refused;
}

}  // namespace binlog
}  // namespace outrider
