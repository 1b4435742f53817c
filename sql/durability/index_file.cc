// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"

#include "index_file.h"

#include <sys/sendfile.h>

#include <algorithm>

#include "error_action.h"
#include "log_files.h"
#include "recovery.h"

namespace outrider {
namespace binlog {

namespace {

const char kResetMarker[] = ".resetting";

bool shorten(IO_CACHE *index, my_off_t length) {
  return my_chsize(index->file, length, '\n', MYF(MY_WME)) ||
         my_sync(index->file, MYF(MY_WME)) ||
         reinit_io_cache(index, READ_CACHE, 0, false, true);
}

/** A torn last entry lacks its newline or holds zeros. The next would be joined to it. */
bool cut_torn_entry(IO_CACHE *index) {
  const my_off_t size = my_seek(index->file, 0, MY_SEEK_END, MYF(0));
  index->seek_not_done = 1;
  std::string tail(std::min<my_off_t>(size, my_off_t{4} * FN_REFLEN), '\0');
  const my_off_t tail_start = size - tail.size();
  if (pread(index->file, &tail[0], tail.size(), off_t(tail_start)) !=
      ssize_t(tail.size()))
    return false;
  const size_t newline = tail.rfind('\n', tail.find('\0'));
  if (newline == std::string::npos) return size && !tail_start && shorten(index, 0);
  return newline + 1 != tail.size() && shorten(index, tail_start + newline + 1);
}

}  // namespace

bool replace_index(IO_CACHE *index, const char *name, my_off_t offset) {
  struct stat old;
  if (!trim_torn_tail || sync_binlog_period != 1 || lstat(name, &old) ||
      !S_ISREG(old.st_mode))
    return false;
  const std::string draft = std::string(name) + "-new";
  unlink(draft.c_str());
  const int file =
      open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, old.st_mode & 0666);
  if (file < 0) return false;
  off_t from = off_t(offset);
  while (from < old.st_size &&
         sendfile(file, index->file, &from, old.st_size - from) > 0) {
  }
  const bool replaced =
      from == old.st_size && !my_sync(file, MYF(0)) && !rename(draft.c_str(), name);
  if (replaced) {
    if (dup3(file, index->file, O_CLOEXEC) < 0 || my_sync_dir_by_file(name, MYF(MY_WME)))
      on_failure("replace the index of", errno);
    reinit_io_cache(index, READ_CACHE, 0, false, true);
  } else {
    unlink(draft.c_str());
  }
  close(file);
  return replaced;
}

void note_reset(bool in_progress) {
  if (!in_progress)
    remove_marker(kResetMarker);
  else if (trim_torn_tail)
    create_marker(kResetMarker);
}

bool repair_index() {
  IO_CACHE *index = mysql_bin_log.get_index_file();
  if (trim_torn_tail && cut_torn_entry(index)) return true;
  if (!has_marker(kResetMarker)) return false;
  // They are deleted oldest first, and only the newest is needed to start.
  const std::vector<std::string> logs = listed_logs();
  if (!logs.empty() && access(logs.back().c_str(), F_OK)) {
    sql_print_information("Finishing an interrupted RESET MASTER");
    if (shorten(index, 0)) return true;
  }
  remove_marker(kResetMarker);
  return false;
}

}  // namespace binlog
}  // namespace outrider
