// SPDX-License-Identifier: GPL-2.0-only
/* The binary logs as files, and the markers that recovery finds beside them. */
#pragma once

#include <my_global.h>

#include <string>
#include <vector>

#include "binlog/reader/tail_scan.h"

class MYSQL_BIN_LOG;

namespace outrider {
namespace binlog {

/** Oldest first. */
std::vector<std::string> listed_logs();
/** The same for binary or relay logs, under LOCK_index.
@param before  an offset in the index, if only the logs before it are wanted */
std::vector<std::string> listed_in(MYSQL_BIN_LOG &log, my_off_t before = ~my_off_t{0});

/** @return the logs' base name with this extension */
std::string file_beside_logs(const char *extension);

/** Durably creates an empty file_beside_logs(), or warns. @return whether it worked */
bool create_marker(const char *extension);
bool has_marker(const char *extension);
void remove_marker(const char *extension);

/** With the keys of the server's encryption plugin. */
TailScan scan_tail_with_keys(int file, const Visitor &visit = {},
                             bool even_if_closed = false);

TailScan::Verdict read_events(const std::string &name, bool even_if_closed,
                              const Visitor &visit);

/** Visits the intact events of a log of MariaDB's or MySQL's, while `visit` returns true.
@return why it could not be read, or nothing */
std::string walk_log(const std::string &name,
                     const std::function<bool(const Event &)> &visit);

}  // namespace binlog
}  // namespace outrider
