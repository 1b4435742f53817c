// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "written_end.h"

#include <atomic>
#include <mutex>
#include <string>

namespace outrider {
namespace binlog {

namespace {
/** Makes a reader see the name and the end of one file. */
std::mutex mutex;
std::string followed_name;
std::atomic<uint64_t> end;
int (*write_to_file)(IO_CACHE *, const uchar *, size_t);
}  // namespace

void follow_writes(IO_CACHE *log, const char *name, bool needed) {
  const std::lock_guard<std::mutex> lock(mutex);
  followed_name = needed ? name : "";
  end = 0;
  if (!needed) return;
  write_to_file = log->write_function;
  log->write_function = [](IO_CACHE *cache, const uchar *bytes, size_t count) {
    const int result = write_to_file(cache, bytes, count);
    end = cache->pos_in_file;
    return result;
  };
}

void note_written(uint64_t new_end) { end = new_end; }

uint64_t written_end() { return end; }

void limit_reader(IO_CACHE *reader, const char *name) {
  const std::lock_guard<std::mutex> lock(mutex);
  reader->end_of_file = followed_name == name ? my_off_t{end} : ~my_off_t{0};
}

}  // namespace binlog
}  // namespace outrider
