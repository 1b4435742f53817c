// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <functional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

struct TABLE;
struct st_bitmap;

namespace outrider {
namespace replica {

/** Lives while a row event is applied. Upstream scans a table that has no key once for
each row of the event. This scans it once for them all, and remembers where it saw a row
with the hash of each. Such a row is still compared before it is used, and upstream's scan
has the last word on any that is not found so. */
class KeylessRows {
 public:
  KeylessRows() : m_enclosing(of_thread) { of_thread = this; }
  KeylessRows(const KeylessRows &) = delete;
  KeylessRows &operator=(const KeylessRows &) = delete;
  ~KeylessRows() { of_thread = m_enclosing; }

  static KeylessRows &current() { return *of_thread; }

  /** Whether survey() should be called, for an event that has no key to search by.
  @param columns  those that its images have, which must be all that are stored */
  bool wants_survey(TABLE &table, const st_bitmap &columns);

  /** @param next_image  unpacks the event's next image into record[0], or returns false
   */
  void survey(TABLE &table, bool is_update,
              const std::function<bool(bool is_after_image)> &next_image);

  /** A bad image is then not reported: it will be in its turn. */
  static bool is_reading_ahead() { return of_thread && of_thread->m_is_reading_ahead; }

  /** Looks for the row that is in both of the table's buffers, and leaves it in the
  first.
  @param differs  compares the two
  @return false if it is left to upstream's scan */
  bool find(TABLE &table, const std::function<bool()> &differs, int &error);

 private:
  int scan(TABLE &table, std::unordered_map<uint64_t, size_t> &missing);

  static __thread KeylessRows *of_thread;

  KeylessRows *const m_enclosing;
  bool m_is_decided = false;
  bool m_is_reading_ahead = false;
  /** The scan's, which the first row reports as upstream's own scan would. */
  int m_error = 0;
  /** Row ids sort in the table's order. At most one for each row of the event. */
  std::unordered_map<uint64_t, std::set<std::string>> m_positions;
  /** The hash that each row of an update has afterwards. */
  std::vector<uint64_t> m_new_hashes;
  size_t m_rows_begun = 0;
};

/** For Innodb_prefetch_replica_rows_hashed. */
size_t rows_found_by_hash();

}  // namespace replica
}  // namespace outrider
