// SPDX-License-Identifier: GPL-2.0-only
// Whether the server answers as MySQL 5.7 did. docs/mysql5.md says what that covers.
#pragma once

#include <atomic>
#include <cstddef>

struct st_mysql_show_var;

namespace outrider {
namespace mysql5 {

enum Compat { kOff, kAuto, k57 };

/** mysql_compat. At the start, AUTO becomes 5.7 if the directory came from MySQL. */
extern unsigned long compat;

/** For what stock rejects: no working application can tell that we take it. */
inline bool accepts_syntax() { return compat != kOff; }

/** For what has another meaning in stock. */
inline bool is_57() { return compat == k57; }

/** Only the processes that check and upgrade a directory read 5.7's own table formats. */
extern bool reads_old_tables;

struct Counters {
  std::atomic<size_t> json_values_converted, options_translated, selects_timed_out;
};
extern Counters counters;
extern st_mysql_show_var status_variables[];

}  // namespace mysql5
}  // namespace outrider
