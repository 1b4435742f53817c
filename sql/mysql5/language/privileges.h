// SPDX-License-Identifier: GPL-2.0-only
/* What SUPER, REPLICATION CLIENT and REPLICATION SLAVE allow. MariaDB has split them
since. Include it after privilege.h. */
#pragma once

#include "mysql_version.h"

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

constexpr privilege_t kReplicationClient = BINLOG_MONITOR_ACL;
#if MYSQL_VERSION_ID < 110000
constexpr privilege_t kSplitFromSuper = GLOBAL_SUPER_ADDED_SINCE_USER_TABLE_ACLS;
#else
/** REPLICATION CLIENT is not among them: 5.7 grants and revokes it by itself. */
constexpr privilege_t kSplitFromSuper =
    (ALLOWED_BY_SUPER_BEFORE_101100 | ALLOWED_BY_SUPER_BEFORE_110000) &
    ~kReplicationClient;

/** @param stocks  what stock adds to an old account that has SUPER */
inline privilege_t added_to_super(privilege_t stocks) {
  return is_57() ? stocks & kSplitFromSuper : stocks;
}
#endif

/** Each takes the privileges of which stock demands one. */
inline privilege_t or_replication_client(privilege_t stocks) {
  return is_57() ? stocks | kReplicationClient | SUPER_ACL : stocks;
}
inline privilege_t or_replication_slave(privilege_t stocks) {
  return is_57() ? stocks | REPL_SLAVE_ACL : stocks;
}
inline privilege_t only_replication_slave(privilege_t stocks) {
  return is_57() ? REPL_SLAVE_ACL : stocks;
}

/** SLAVE MONITOR allows one statement of each replication privilege. Stock gives it to an
old account that has either, which is one statement too many. */
inline bool may_gain_slave_monitor(ulonglong access) {
  return !is_57() || (access & REPL_SLAVE_ACL && access & SUPER_ACL);
}

/** A global GRANT or REVOKE of an old privilege covers those that were split from it. */
inline privilege_t with_split_privileges(privilege_t rights, bool revokes) {
  if (!is_57()) return rights;
  if (rights & SUPER_ACL) rights |= kSplitFromSuper;
  if (revokes && rights & REPL_SLAVE_ACL) rights |= REPL_MASTER_ADMIN_ACL;
  if (revokes && rights & (REPL_SLAVE_ACL | SUPER_ACL)) rights |= SLAVE_MONITOR_ACL;
  return rights;
}

}  // namespace mysql5
}  // namespace outrider
