// SPDX-License-Identifier: GPL-2.0-only
/* For mariadb-binlog, which cannot ask the server where its active log ends. */
#pragma once

#include <my_sys.h>

#include <algorithm>
#include <string>

#include "binlog/reader/tail_scan.h"

namespace outrider {
namespace binlog {

inline void stop_before_zeros(IO_CACHE *reader, my_off_t start_position) {
  const my_off_t end = std::max<my_off_t>(end_before_zeros(reader->file), start_position);
  reader->end_of_file = std::min(reader->end_of_file, end);
}

inline bool has_next_file(const std::string &path) {
  const size_t digits = path.find_last_not_of("0123456789") + 1;
  if (digits == path.size()) return false;
  char number[24];
  snprintf(number, sizeof number, "%06llu", strtoull(&path[digits], nullptr, 10) + 1);
  return !access((path.substr(0, digits) + number).c_str(), F_OK);
}

/** Call where no further event can be read. A server cuts the zeros off before it begins
another log, so a log that has both is a copy that missed its last events.
@param is_followed  whether the command line names another log after this one */
inline bool is_incomplete_copy(IO_CACHE *reader, my_off_t offset, const char *name,
                               bool is_followed) {
  return (is_followed || has_next_file(name)) && is_padded_at(reader->file, offset);
}

}  // namespace binlog
}  // namespace outrider
