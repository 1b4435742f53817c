// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"
#include "mysqld.h"

#include "index_file.h"

#include <fstream>

#include "error_action.h"
#include "index_text.h"
#include "recovery.h"

namespace outrider {
namespace binlog {

namespace {

bool read_from(const char *name, my_off_t offset, std::string &text) {
  std::ifstream file(name, std::ios::binary | std::ios::ate);
  const std::streamoff length = file.tellg() - std::streamoff(offset);
  if (length < 0) return false;
  text.resize(size_t(length));
  return !file.seekg(std::streamoff(offset)).read(&text[0], length).fail();
}

/** Renames a synced file with this text over a regular one. The folder is not synced.
@return the new file, or -1 and nothing is changed */
int rename_over(const char *name, const std::string &text) {
  struct stat old;
  if (lstat(name, &old) || !S_ISREG(old.st_mode)) return -1;
  const std::string draft = std::string(name) + "-new";
  unlink(draft.c_str());
  const int file =
      open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, old.st_mode & 0666);
  if (file < 0) return -1;
  if (!my_write(file, reinterpret_cast<const uchar *>(text.data()), text.size(),
                MYF(MY_NABP)) &&
      !my_sync(file, MYF(0)) && !rename(draft.c_str(), name))
    return file;
  const int error = errno;
  close(file);
  unlink(draft.c_str());
  errno = error;
  return -1;
}

}  // namespace

bool tidy_index(const char *name, bool is_relay_log) {
  std::string text;
  char real_name[FN_REFLEN];
  // After a reset, the old index must not come back beside a new first log.
  if (access(name, F_OK) && errno == ENOENT && my_sync_dir_by_file(name, MYF(0)) &&
      my_errno != ENOENT) {
    sql_print_error("Cannot sync the folder of the index file '%s': %s", name,
                    strerror(my_errno));
    return true;
  }
  // Upstream creates a missing one, and reports one that it cannot open.
  if (my_realpath(real_name, name, MYF(0)) || !read_from(real_name, 0, text))
    return false;
  const TidyIndex tidy = tidy_index_text(text, [is_relay_log](const std::string &entry) {
    char path[FN_REFLEN];
    MY_STAT status;
    return entry.size() < FN_REFLEN &&
           !normalize_binlog_name(path, entry.c_str(), is_relay_log) &&
           my_stat(path, &status, MYF(0)) && MY_S_ISREG(status.st_mode);
  });
  if (tidy.bad_line) {
    sql_print_error(
        "Line %zu of the index file '%s' has zero bytes. Save the file as UTF-8 text, "
        "with the name of one log in each line.",
        tidy.bad_line, name);
    return true;
  }
  if (tidy.text == text) return false;
  const int file = rename_over(real_name, tidy.text);
  if (file < 0 || close(file) || my_sync_dir_by_file(real_name, MYF(0))) {
    sql_print_error("Cannot repair the index file '%s': %s", name, strerror(errno));
    return true;
  }
  sql_print_information("Repaired the line ends or the torn last line of '%s'", name);
  return false;
}

bool replace_index(IO_CACHE *index, const char *name, my_off_t offset) {
  std::string rest;
  if (!trim_torn_tail || sync_binlog_period != 1 || !read_from(name, offset, rest))
    return false;
  const int file = rename_over(name, rest);
  if (file < 0) return false;
  if (dup3(file, index->file, O_CLOEXEC) < 0 || my_sync_dir_by_file(name, MYF(MY_WME)))
    on_failure("replace the index of", errno);
  reinit_io_cache(index, READ_CACHE, 0, false, true);
  close(file);
  return true;
}

}  // namespace binlog
}  // namespace outrider
