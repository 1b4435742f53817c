// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "mariadb.h"
#include "sql_class.h"

#include "aria_log.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "aria_pages.h"

namespace outrider {
namespace files {

namespace {

constexpr size_t kPage = 8192;

std::atomic<unsigned> records_in_progress{0};
/** No finished record that is guarded reaches beyond this address. */
std::atomic<ulonglong> guarded_until{0};
std::atomic<bool> last_write_was_guarded{false};

my_bool begin_record(const char *table) {
  if ((table && !is_prefix(table, kSystemSchema)) || !guards_system_tables())
    return false;
  records_in_progress++;
  return true;
}

void end_record(ulonglong horizon) {
  ulonglong known = guarded_until;
  while (known < horizon && !guarded_until.compare_exchange_weak(known, horizon)) {
  }
  records_in_progress--;
}

/** @param old  what the file has in the place of the first bytes */
bool rewrite(File file, const uchar *bytes, const std::vector<uchar> &old,
             my_off_t offset, myf flags) {
  size_t first = 0, end = old.size();
  while (first < end && old[first] == bytes[first]) first++;
  while (first < end && old[end - 1] == bytes[end - 1]) end--;
  if (first == end) return false;
  if ((offset + first) / kSector != (offset + end - 1) / kSector) {
    if (my_pwrite(file, bytes + first + 1, end - first - 1, offset + first + 1, flags) ||
        my_sync(file, MYF(MY_WME)))
      return true;
    end = first + 1;
  }
  return my_pwrite(file, bytes + first, end - first, offset + first, flags);
}

size_t write(File file, const uchar *bytes, size_t size, ulonglong address, myf flags) {
  const my_off_t offset = uint32(address);
  // In this order, a record that ends between the two reads is not missed.
  const bool is_guarded = records_in_progress || address < guarded_until;
  const bool follows_guarded = last_write_was_guarded.exchange(is_guarded);
  if (!is_guarded) {
    // A commit must not outlive the byte that was held back.
    if (follows_guarded && my_sync(file, MYF(MY_WME))) return MY_FILE_ERROR;
    return my_pwrite(file, bytes, size, offset, flags);
  }

  std::vector<uchar> old(std::min(size, kPage - size_t(offset % kPage)));
  const size_t found = my_pread(file, old.data(), old.size(), offset, MYF(MY_WME));
  if (found == MY_FILE_ERROR) return MY_FILE_ERROR;
  old.resize(found);
  if (rewrite(file, bytes, old, offset, flags)) return MY_FILE_ERROR;
  if (found == size) return 0;
  // A file grows only by what is written, but new pages must not outlive the one before.
  if (my_sync(file, MYF(MY_WME))) return MY_FILE_ERROR;
  return my_pwrite(file, bytes + found, size - found, offset + found, flags);
}

}  // namespace

}  // namespace files
}  // namespace outrider

const outrider_aria_log_guard outrider_guard_of_aria_log = {
    outrider::files::begin_record, outrider::files::end_record, outrider::files::write};

my_bool outrider_trim_aria_log(const char *folder, uint32 last_number) {
  using outrider::files::kPage;
  char path[FN_REFLEN];
  snprintf(path, sizeof path, "%s/aria_log.%08u", folder, last_number);
  MY_STAT facts;
  if (!my_stat(path, &facts, MYF(0))) return false;
  const size_t size = facts.st_size;
  if (size < kPage || size % kPage == 0 || !truncate(path, off_t(size - size % kPage)))
    return false;
  sql_print_error("Aria: cannot cut an unfinished page from '%s': %s", path,
                  strerror(errno));
  return true;
}
