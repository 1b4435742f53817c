// SPDX-License-Identifier: GPL-2.0-only
// The upgrade that a stage runs on the real directory. Every step can be run again.
#pragma once

#include "catalog.h"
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

/** Single steps, which the check rehearses. A failure's reason is in sql.error. */
bool is_up_to_date(Sql &sql, const Object &table);
bool repair_table(Sql &sql, const Object &table);
bool upgrade_view(Sql &sql, const Object &view);

/** REPAIR drops the rows that a copy would stop at, so it is only for these. */
inline bool cannot_be_copied(const TableFacts &facts) {
  return facts.engine == "ARCHIVE" || facts.engine == "CSV";
}

/** Brings the schemas mysql, sys and performance_schema to MariaDB's form. */
void upgrade_system_tables(Sql &sql);

/** The statements of that, without its means to begin again. Throws a Failure.
In a rehearsal, the session's enforce_storage_engine stays in force. */
void convert_system_tables(Sql &sql, bool is_rehearsal);

/** Only the part of that for mysql.proc. */
void upgrade_routine_table(Sql &sql);

}  // namespace mysql5
}  // namespace outrider
