// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class THD;
struct st_mysql_const_lex_string;

namespace outrider {
namespace mysql5 {

/** MySQL's users renew an expired password with ALTER USER, where stock takes only SET
PASSWORD. Turns the one into the other, if it asks for nothing more. */
void renew_by_alter_user(THD *thd);

/** In SET PASSWORD = 'text', 5.7 takes the password and stock its hash. Text that is
spelled as a hash stays one, so that scripts and primaries can go on setting it. */
bool is_clear_password(THD *thd, const st_mysql_const_lex_string &text);

}  // namespace mysql5
}  // namespace outrider
