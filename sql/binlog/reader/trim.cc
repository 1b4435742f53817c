// SPDX-License-Identifier: GPL-2.0-only
#include "trim.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace outrider {
namespace binlog {

namespace {

/** @return 0, or the error */
int copy_range(int file, uint64_t from, uint64_t to, const std::string &path) {
  struct stat original;
  if (fstat(file, &original)) return errno;
  unlink(path.c_str());
  const int copy = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        original.st_mode & 0666);
  if (copy < 0) return errno;
  int error = 0;
  for (off_t offset = off_t(from); !error && uint64_t(offset) < to;) {
    const ssize_t sent = sendfile(copy, file, &offset, to - uint64_t(offset));
    if (sent <= 0) error = sent ? errno : EIO;
  }
  if (!error && fsync(copy)) error = errno;
  close(copy);
  if (error) unlink(path.c_str());
  return error;
}

}  // namespace

std::string name_of_copy(std::string path) {
  const size_t dot = path.find_last_of("./");
  if (dot == std::string::npos || path[dot] == '/') return path + ".torn";
  return path.insert(dot + 1, "torn-");
}

Trimmed trim(int file, const std::string &path, const TailScan &found) {
  if (found.groups_end == found.size) return {false, ""};

  std::string message = "cut " + std::to_string(found.size - found.groups_end) +
                        " bytes from '" + path + "' at position " +
                        std::to_string(found.groups_end);
  if (found.data_end <= found.groups_end) {
    message += "; all were zeros";
  } else {
    const std::string copy = name_of_copy(path);
    const int error = copy_range(file, found.groups_end, found.data_end, copy);
    const std::string not_kept = "cannot keep the cut bytes in '" + copy + "': ";
    if (error && found.verdict == TailScan::kDamaged)
      return {true, not_kept + strerror(error)};
    message += error ? "; " + not_kept + strerror(error) : "; see '" + copy + "'";
  }
  if (ftruncate(file, off_t(found.groups_end)) || fsync(file)) {
    const char *cause = strerror(errno);
    return {true, "cannot shorten '" + path + "': " + cause};
  }
  return {false, message};
}

}  // namespace binlog
}  // namespace outrider
