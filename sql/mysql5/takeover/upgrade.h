// SPDX-License-Identifier: GPL-2.0-only
// The upgrade that a stage runs on the real directory. Every step can be run again.
#pragma once

#include "report.h"
#include "sql.h"

namespace outrider {
namespace mysql5 {

/** Of the objects in sys that MySQL made, and that ours replace. */
const char kSysDefiner[] = "mysql.sys@localhost";

/** Selects the rows of mysql.plugin that we have built in. */
const char kIsBuiltIn[] =
    "(dl IN ('semisync_master.so', 'semisync_slave.so', 'auth_socket.so'))";

void upgrade(Report &report);

/** Brings the schemas mysql, sys and performance_schema to MariaDB's form. */
void upgrade_system_tables(Sql &sql);

/** Does that on a shadow, but for the tables in its read-only InnoDB. Throws a Failure.
 */
void rehearse_system_tables(Sql &sql);

/** Only the part of that for mysql.proc. */
void upgrade_routine_table(Sql &sql);

}  // namespace mysql5
}  // namespace outrider
