// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <my_sys.h>

#include <algorithm>

#include "binlog_tail/survey.h"

namespace outrider {
namespace binlog {

/** For mariadb-binlog, which cannot ask the server where its active log ends. */
inline void stop_before_zeros(IO_CACHE *reader, my_off_t start_position) {
  const my_off_t end = std::max<my_off_t>(end_before_zeros(reader->file), start_position);
  reader->end_of_file = std::min(reader->end_of_file, end);
}

}  // namespace binlog
}  // namespace outrider
