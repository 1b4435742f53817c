// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "mariadb.h"
#include "sql_class.h"

#include "aria_pages.h"

#include <fstream>
#include <mutex>
#include <sstream>

#include "durability/definitions.h"
#include "mysql5/files.h"

namespace outrider {
namespace files {

namespace {

const char kCopy[] = "outrider_aria_page";
constexpr size_t kLongestCopy = size_t{128} << 10;

/** The file holds one page. No other lock is taken under it. */
std::mutex copy_mutex;

/** A copy may be older than its page, but the page is then no mixture of these two. */
bool is_torn(const std::string &found, const std::string &before,
             const std::string &after) {
  for (size_t at = 0; at < found.size(); at += kSector)
    if (found.compare(at, kSector, before, at, kSector) &&
        found.compare(at, kSector, after, at, kSector))
      return false;
  return found != before && found != after;
}

void restore(const std::string &path, std::streamoff offset, const std::string &pages) {
  const size_t size = pages.size() / 2;
  const std::string after = pages.substr(size);
  std::string found(size, '\0');
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  file.seekg(offset).read(&found[0], std::streamsize(size));
  if (!file.gcount() || !is_torn(found, pages.substr(0, size), after)) return;
  file.clear();
  if (!file.seekp(offset).write(after.data(), std::streamsize(size)).flush())
    mysql5::fail("restore a torn page of", path);
  sql_print_information("Aria: restored a torn page of '%s'", path.c_str());
}

}  // namespace

bool guards_system_tables() {
  return !opt_bootstrap && !my_disable_sync && binlog::definitions_are_synced();
}

bool is_table_file(File file) {
  const char *ending = fn_ext(my_filename(file));
  return !strcmp(ending, ".MAI") || !strcmp(ending, ".MAD");
}

bool guards_pages_of(const char *table) {
  // The copy that an ALTER makes is synced before it counts.
  return is_prefix(table, kSystemSchema) && table[strlen(kSystemSchema)] != '#' &&
         guards_system_tables();
}

size_t write_guarded_page(File file, const uchar *page, size_t size, my_off_t offset,
                          myf flags) {
  std::unique_lock<std::mutex> lock(copy_mutex);
  const std::string name = my_basename(my_filename(file));
  try {
    std::string before(size, '\0');
    const ssize_t length = pread(file, &before[0], size, off_t(offset));
    if (length < 0) mysql5::fail("read", name);
    if (size_t(length) == size && !memcmp(before.data(), page, size)) return 0;
    mysql5::write_durably(kCopy, std::string(kCopy) + " 1 " + name + ' ' +
                                     std::to_string(offset) + '\n' + before +
                                     std::string(page, page + size));
  } catch (const mysql5::Failure &failure) {
    // On a full disk the write below may wait.
    lock.unlock();
    // A write that fails would mark the table as crashed.
    sql_print_warning("Aria: a page of '%s' is written without a copy: %s", name.c_str(),
                      failure.what());
  }
  if (my_pwrite(file, page, size, offset, flags) || my_sync(file, MYF(MY_WME)))
    return MY_FILE_ERROR;
  if (lock) unlink(kCopy);
  return 0;
}

bool restore_guarded_page() try {
  const std::string copy = mysql5::read_start(kCopy, kLongestCopy);
  if (copy.empty()) return false;
  const size_t start = copy.find('\n') + 1;
  std::string kind, name;
  int version = 0;
  std::streamoff offset = 0;
  std::istringstream(copy.substr(0, start)) >> kind >> version >> name >> offset;
  if (version != 1 || name.find('/') != std::string::npos ||
      (copy.size() - start) % (2 * kSector))
    throw mysql5::Failure(std::string(kCopy) +
                          " is damaged, or from a later release. Move it away");
  const std::string path = "mysql/" + name;
  if (mysql5::exists(path)) {
    restore(path, offset, copy.substr(start));
    mysql5::sync_path(path);
  }
  unlink(kCopy);
  return false;
} catch (const mysql5::Failure &failure) {
  sql_print_error("Aria: %s", failure.what());
  return true;
}

}  // namespace files
}  // namespace outrider
