// SPDX-License-Identifier: GPL-2.0-only
// 5.7 says utf8 where MariaDB says utf8mb3.
#pragma once

class Protocol;
struct charset_info_st;
struct st_mysql_const_lex_string;

namespace outrider {
namespace mysql5 {

/** Takes the name of a character set or a collation, and leaves any other text as it is.
 */
const char *shown_name(const char *name);
st_mysql_const_lex_string shown_name(const st_mysql_const_lex_string &name);

/** For the columns of SHOW CREATE that name one. */
void send_name(Protocol *protocol, const st_mysql_const_lex_string &name);

/** In a definition, 5.7 names only a collation that is not its character set's default.
 */
bool shows_collation(const charset_info_st *collation);

}  // namespace mysql5
}  // namespace outrider
