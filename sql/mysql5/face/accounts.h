// SPDX-License-Identifier: GPL-2.0-only
// SHOW GRANTS, SHOW CREATE USER and mysql.user as 5.7 has them. Include it after
// privilege.h.
#pragma once

#include "version.h"

class String;
class THD;

namespace outrider {
namespace mysql5 {

/** A user's or a host's name. 5.7 quotes it as a string. */
void append_account_part(THD *thd, String *text, const char *name, size_t length);

/** IDENTIFIED WITH, for an account that has one way to log in. */
void append_plugin(THD *thd, String *text, const LEX_CSTRING &plugin,
                   const LEX_CSTRING &secret);

/** Without those that 5.7 does not know and that one of the others stands for. */
privilege_t shown_privileges(privilege_t held);

/** @return 5.7's name for the privilege, or else stock's */
LEX_CSTRING privilege_name(ulonglong privilege, const char *stocks);

/** Ends SHOW CREATE USER, where 5.7 spells out the defaults too. */
void append_account_state(String *text, bool has_expiry_clause, bool is_locked);

/** Gives the view mysql.user the columns of 5.7's table that it lacks. */
void complete_user_view();

}  // namespace mysql5
}  // namespace outrider
