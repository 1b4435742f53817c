// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"
#include "sql_show.h"

#include "accounts.h"

#include "mysql5/files.h"
#include "mysql5/language/privileges.h"
#include "mysql5/takeover/sql.h"

namespace outrider {
namespace mysql5 {

namespace {

void append_string(THD *thd, String *text, const char *characters, size_t length) {
  append_query_string(system_charset_info, text, characters, length,
                      thd->variables.sql_mode & MODE_NO_BACKSLASH_ESCAPES);
}

}  // namespace

void append_account_part(THD *thd, String *text, const char *name, size_t length) {
  if (shows_57)
    append_string(thd, text, name ? name : "", length);
  else
    append_identifier(thd, text, name, length);
}

void append_plugin(THD *thd, String *text, const LEX_CSTRING &plugin,
                   const LEX_CSTRING &secret) {
  text->append(STRING_WITH_LEN(" IDENTIFIED WITH "));
  append_string(thd, text, plugin.str, plugin.length);
  if (!secret.length) return;
  text->append(STRING_WITH_LEN(" AS "));
  append_string(thd, text, secret.str, secret.length);
}

privilege_t shown_privileges(privilege_t held) {
  if (!shows_57) return held;
  privilege_t implied = NO_ACL;
  if (held & SUPER_ACL) implied |= kSplitFromSuper | SLAVE_MONITOR_ACL;
  if (held & kReplicationClient) implied |= SLAVE_MONITOR_ACL;
  if (held & REPL_SLAVE_ACL) implied |= REPL_MASTER_ADMIN_ACL;
  if (held & DELETE_ACL) implied |= DELETE_HISTORY_ACL;
  return held & ~implied;
}

LEX_CSTRING privilege_name(ulonglong privilege, const char *stocks) {
  return Lex_cstring_strlen(
      shows_57 && privilege & kReplicationClient ? "REPLICATION CLIENT" : stocks);
}

void append_account_state(String *text, bool has_expiry_clause, bool is_locked) {
  if (!shows_57) return;
  if (!has_expiry_clause) text->append(STRING_WITH_LEN(" PASSWORD EXPIRE DEFAULT"));
  text->append(Lex_cstring_strlen(is_locked ? " ACCOUNT LOCK" : " ACCOUNT UNLOCK"));
}

void complete_user_view() try {
  if (!shows_57) return;
  Sql sql;
  const std::string kSource = " from `mysql`.`global_priv`";
  if (sql.attempt("SELECT account_locked FROM mysql.user LIMIT 0") ||
      !sql.attempt("SELECT view_definition, definer FROM information_schema.views"
                   " WHERE table_schema = 'mysql' AND table_name = 'user'") ||
      sql.rows.empty())
    return;
  std::string query = sql.rows[0][0];
  const std::string definer = sql.rows[0][1];
  const size_t end = query.rfind(kSource), at = definer.rfind('@');
  if (end == std::string::npos || at == std::string::npos) return;
  query.insert(end,
               ", FROM_UNIXTIME(NULLIF(CAST(JSON_VALUE(Priv, '$.password_last_changed')"
               " AS SIGNED), 0)) password_last_changed,"
               " NULLIF(CAST(JSON_VALUE(Priv, '$.password_lifetime') AS SIGNED), -1)"
               " password_lifetime,"
               " IF(JSON_VALUE(Priv, '$.account_locked') IN ('1', 'true'), 'Y', 'N')"
               " account_locked");
  sql.run("CREATE OR REPLACE DEFINER = " +
          account_name(definer.substr(0, at), definer.substr(at + 1)) +
          " SQL SECURITY DEFINER VIEW mysql.user AS " + query);
} catch (const Failure &failure) {
  sql_print_information("mysql.user does not get 5.7's columns: %s",
                        printable(failure.what()).c_str());
}

}  // namespace mysql5
}  // namespace outrider
