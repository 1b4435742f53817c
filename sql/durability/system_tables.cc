// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "../storage/maria/ha_maria.h"

#include "system_tables.h"

#include "definitions.h"

namespace outrider {
namespace ddl {

namespace {

bool changes_system_tables(enum_sql_command command) {
  switch (command) {
    case SQLCOM_ALTER_EVENT:
    case SQLCOM_ALTER_FUNCTION:
    case SQLCOM_ALTER_PROCEDURE:
    case SQLCOM_ALTER_USER:
    case SQLCOM_CREATE_EVENT:
    case SQLCOM_CREATE_FUNCTION:
    case SQLCOM_CREATE_PACKAGE:
    case SQLCOM_CREATE_PACKAGE_BODY:
    case SQLCOM_CREATE_PROCEDURE:
    case SQLCOM_CREATE_ROLE:
    case SQLCOM_CREATE_SPFUNCTION:
    case SQLCOM_CREATE_USER:
    case SQLCOM_DROP_EVENT:
    case SQLCOM_DROP_FUNCTION:
    case SQLCOM_DROP_PACKAGE:
    case SQLCOM_DROP_PACKAGE_BODY:
    case SQLCOM_DROP_PROCEDURE:
    case SQLCOM_DROP_ROLE:
    case SQLCOM_DROP_USER:
    case SQLCOM_GRANT:
    case SQLCOM_GRANT_ROLE:
    case SQLCOM_RENAME_USER:
    case SQLCOM_REVOKE:
    case SQLCOM_REVOKE_ALL:
    case SQLCOM_REVOKE_ROLE:
    // SET PASSWORD and SET DEFAULT ROLE.
    case SQLCOM_SET_OPTION:
      return true;
    default:
      return false;
  }
}

}  // namespace

bool commit_system_tables(THD *thd) {
  if (!changes_system_tables(thd->lex->sql_command) || thd->in_sub_stmt ||
      !binlog::definitions_are_synced())
    return false;
  // The tables stay locked, in a new transaction.
  const int error = ha_maria::implicit_commit(thd, true);
  if (error) my_error(ER_ERROR_DURING_COMMIT, MYF(0), error);
  return error;
}

}  // namespace ddl
}  // namespace outrider
