// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"

#include "claim.h"

#include <fcntl.h>

#include "binlog/reader/writers.h"
#include "log_files.h"

namespace outrider {
namespace binlog {

namespace {

/** A server that was just killed or stopped may need this long to let go. */
constexpr int kPatienceSeconds = 10;

std::vector<int> locked_folders;

/** Locks one byte of the folder, which the file's name selects. That leaves nothing for a
backup to copy, and lasts while the file is replaced. A folder takes only shared locks.
@return whether another process has locked it too */
bool lock_finds_rival(const std::string &path) {
  const std::string folder = path.substr(0, dirname_length(path.c_str())) + ".";
  const int file = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (file < 0) return false;
  locked_folders.push_back(file);
  const char *name = my_basename(path.c_str());
  struct flock byte = {};
  byte.l_type = F_RDLCK;
  byte.l_start = my_checksum(0, name, strlen(name));
  byte.l_len = 1;
  if (fcntl(file, F_OFD_SETLK, &byte)) return false;
  byte.l_type = F_WRLCK;
  return !fcntl(file, F_OFD_GETLK, &byte) && byte.l_type != F_UNLCK;
}

}  // namespace

bool refuse_logs_in_use(const char *index_option) {
  char index[FN_REFLEN];
  fn_format(index, index_option ? index_option : opt_bin_logname, mysql_data_home,
            ".index", MY_UNPACK_FILENAME | (index_option ? 0 : MY_REPLACE_EXT));
  const std::string base = file_beside_logs("");
  for (int waited = 0; waited < kPatienceSeconds; waited++) {
    // Stock takes no lock, but it keeps its index open.
    if (!lock_finds_rival(base) && !lock_finds_rival(index) && !has_writer(index))
      return false;
    release_logs();
    sleep(1);
  }
  sql_print_error(
      "Another server is using the binary logs '%s' or their index '%s'. Nothing was "
      "changed. Stop it, or give this one a log_bin and log_bin_index of its own.",
      base.c_str(), index);
  return true;
}

void release_logs() {
  for (const int file : locked_folders) close(file);
  locked_folders.clear();
}

}  // namespace binlog
}  // namespace outrider
