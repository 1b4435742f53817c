// SPDX-License-Identifier: GPL-2.0-only
// What a MySQL replica needs, to follow a server in 5.7 mode.
#pragma once

#include <cstddef>

class THD;
struct st_mysql_const_lex_string;

namespace outrider {
namespace mysql5 {

/** Rewrites an event for a replica that is not MariaDB. Its length stays. */
void recode_event_for_mysql(unsigned char *event, size_t length, bool has_checksum);

/** MariaDB logs SET PASSWORD with the hash, which 5.7 would take for the password itself.
@return whether logging failed */
bool log_password_change(THD *thd, const char *user, const char *host,
                         const st_mysql_const_lex_string &plugin,
                         const st_mysql_const_lex_string &hash);

}  // namespace mysql5
}  // namespace outrider
