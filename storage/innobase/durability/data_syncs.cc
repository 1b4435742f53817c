// SPDX-License-Identifier: GPL-2.0-only
#include "data_syncs.h"

#include "fil0fil.h"
#include "log.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>

#include "file_facts.h"
#include "policy/range_set.h"
#include "show_value.h"

namespace outrider {
namespace durability {

bool skips_needless_syncs;

namespace {

constexpr size_t kMostRangesInFile = 1024;
constexpr Range kNoSpan{UINT64_MAX, 0};

/** Of a file that has been synced since it was opened. Any other is always synced. */
struct File {
  explicit File(const char *obstacle) : obstacle(obstacle) {}

  const char *const obstacle;
  /** Was allocated before a sync that has finished. */
  RangeSet durable{kMostRangesInFile};
  /** Covers the writes outside `durable` since the last sync began. */
  Range allocating_span = kNoSpan;
  /** Counts those writes, and as the first whatever preceded this record. */
  uint64_t allocations = 1;
  uint64_t allocations_synced = 0;
};

/** Guards the map and the Files. A leaf, never held during I/O. */
std::mutex mutex;
std::unordered_map<int, std::shared_ptr<File>> files;
std::set<const char *> obstacles_reported;
std::atomic<size_t> syncs_done, syncs_skipped;

std::shared_ptr<File> record_of(const fil_node_t &node) {
  std::unique_lock<std::mutex> lock(mutex);
  const auto found = files.find(node.handle);
  if (found != files.end()) return found->second;
  lock.unlock();

  const char *obstacle = node.space->is_compressed()
                             ? "PAGE_COMPRESSED frees and allocates with each write"
                             : why_overwrites_need_syncs(node.handle);
  lock.lock();
  std::shared_ptr<File> file =
      files.emplace(node.handle, std::make_shared<File>(obstacle)).first->second;
  const bool is_news = obstacle && obstacles_reported.insert(obstacle).second;
  lock.unlock();
  // No warning, since nothing is at risk.
  if (is_news)
    sql_print_information(
        "InnoDB: O_DIRECT_NO_FSYNC still syncs '%s' and files like it, because %s",
        node.name, obstacle);
  return file;
}

void sync(const fil_node_t &node) {
  os_file_flush(node.handle);
  syncs_done++;
}

size_t done() { return syncs_done; }
size_t skipped() { return syncs_skipped; }

}  // namespace

st_mysql_show_var sync_counters[] = {show_value<done>("done"),
                                     show_value<skipped>("skipped"),
                                     {nullptr, nullptr, SHOW_UNDEF}};

void sync_data_file(const fil_node_t &node) {
  if (!skips_needless_syncs) return sync(node);
  const std::shared_ptr<File> file = record_of(node);
  if (file->obstacle) return sync(node);

  std::unique_lock<std::mutex> lock(mutex);
  const uint64_t allocations = file->allocations;
  if (allocations == file->allocations_synced) {
    syncs_skipped++;
    return;
  }
  const Range span = file->allocating_span;
  file->allocating_span = kNoSpan;
  lock.unlock();

  // Asked before the sync, since the kernel also lists allocations that are not durable.
  std::vector<Range> written;
  if (span != kNoSpan) written = written_extents(node.handle, span);
  sync(node);

  lock.lock();
  for (const Range &range : written) file->durable.add(range.first, range.second);
  file->allocations_synced = std::max(file->allocations_synced, allocations);
}

void note_write(int handle, uint64_t offset, uint64_t length) {
  if (!skips_needless_syncs) return;
  const std::lock_guard<std::mutex> lock(mutex);
  const auto found = files.find(handle);
  if (found == files.end()) return;
  File &file = *found->second;
  if (file.durable.contains(offset, offset + length)) return;
  file.allocations++;
  file.allocating_span = {std::min(file.allocating_span.first, offset),
                          std::max(file.allocating_span.second, offset + length)};
}

void forget_file(int file) {
  if (!skips_needless_syncs) return;
  const std::lock_guard<std::mutex> lock(mutex);
  files.erase(file);
}

}  // namespace durability
}  // namespace outrider
