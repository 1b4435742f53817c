// SPDX-License-Identifier: GPL-2.0-only
/* What mariadb-binlog prints for a log with gtid_mode=ON. Its statements are in comments
that only MySQL 5.7 and our 5.7 mode run. */
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace outrider {
namespace gtid {
namespace tool {

/** The option --skip-gtids. */
extern char skips_gtids;

/** Call it with each event that is read. */
void see_event(const uint8_t *event, size_t length);

/** What goes before the group whose GTID event was just read. */
std::string set_next(const char *delimiter);
/** What goes before statements that are in no group. */
std::string reset_next(const char *delimiter);

/** @param packed  a row's JSON value, after 4 bytes of length
@return its text, or else its bytes as they are */
std::string json_text(const uint8_t *packed);

}  // namespace tool
}  // namespace gtid
}  // namespace outrider
