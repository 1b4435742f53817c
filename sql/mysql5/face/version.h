// SPDX-License-Identifier: GPL-2.0-only
/* The version that clients are told. They choose their SQL by it, and how they read the
catalogue, so everything else in this folder follows it. The binary log and the error log
keep the real version. */
#pragma once

namespace outrider {
namespace mysql5 {

/** Whether clients are shown MySQL 5.7: in 5.7 mode, unless `version` names MariaDB. */
extern bool shows_57;

/** Call it once the options are read. */
void choose_version();

/** MariaDB's clients take a server without this flag for MariaDB, whatever its version.
 */
inline unsigned long long offered_capabilities(unsigned long long stocks) {
  constexpr unsigned long long kIsMysql = 1, kMysqlsFlags = 0xffffffff;
  return shows_57 ? (stocks | kIsMysql) & kMysqlsFlags : stocks;
}

}  // namespace mysql5
}  // namespace outrider
