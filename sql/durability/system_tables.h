// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class THD;

namespace outrider {
namespace ddl {

/** Accounts and routines are in Aria tables, which commit only after the statement is
logged. A crash between the two would undo what replicas have done, and what gtid_executed
says is done. Call this before a statement is logged.
@return whether the commit failed, which has been reported */
bool commit_system_tables(THD *thd);

}  // namespace ddl
}  // namespace outrider
