// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "set_var.h"

#include "password.h"

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

void renew_by_alter_user(THD *thd) {
  LEX *lex = thd->lex;
  if (!is_57() || lex->sql_command != SQLCOM_ALTER_USER ||
      lex->users_list.elements != 1 || !thd->stmt_arena->is_conventional())
    return;
  LEX_USER *user = lex->users_list.head();
  const Account_options &options = lex->account_options;
  if (!user->auth || !user->auth->pwtext.str || user->auth->plugin.length ||
      options.specified_limits || options.ssl_type != SSL_TYPE_NOT_SPECIFIED ||
      options.account_locked != ACCOUNTLOCK_UNSPECIFIED ||
      options.password_expire != PASSWORD_EXPIRE_UNSPECIFIED)
    return;
  set_var_base *change = new (thd->mem_root) set_var_password(user);
  lex->var_list.empty();
  if (!change || lex->var_list.push_back(change, thd->mem_root)) return;
  lex->sql_command = SQLCOM_SET_OPTION;
  lex->autocommit = true;
}

bool is_clear_password(THD *thd, const LEX_CSTRING &text) {
  const bool is_hash = text.length == SCRAMBLED_PASSWORD_CHAR_LENGTH &&
                       text.str[0] == '*' &&
                       strspn(text.str + 1, "0123456789ABCDEFabcdef") == text.length - 1;
  return is_57() && text.length && !is_hash && !thd->slave_thread;
}

}  // namespace mysql5
}  // namespace outrider
