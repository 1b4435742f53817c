// SPDX-License-Identifier: GPL-2.0-only
// How far from MySQL 5.7 this upstream series is. Includes no server header.
#pragma once

#include "mysql_version.h"

#include <string>
#include <vector>

namespace outrider {
namespace mysql5 {

constexpr bool kIs10 = MYSQL_VERSION_ID < 110000;

constexpr const char *kUpgradeInfo =
    kIs10 ? "mysql_upgrade_info" : "mariadb_upgrade_info";

/** Takes back the defaults that MariaDB has changed since 10.11. */
inline std::vector<std::string> former_defaults() {
  if (kIs10) return {};
  return {"character-set-server=latin1", "character-set-collations=",
          "innodb-snapshot-isolation=0", "innodb-undo-tablespaces=0",
          "binlog-legacy-event-pos=1",   "slave-connections-needed-for-purge=0"};
}

}  // namespace mysql5
}  // namespace outrider
