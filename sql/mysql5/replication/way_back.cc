// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"

#include "way_back.h"

#include "status_variables.h"

namespace outrider {
namespace mysql5 {

void recode_event_for_mysql(uchar *event, size_t length, bool has_checksum) {
  const uchar type = event[EVENT_TYPE_OFFSET];
  if (type != QUERY_EVENT && type != EXECUTE_LOAD_QUERY_EVENT) return;
  const size_t start =
      LOG_EVENT_HEADER_LEN +
      (type == QUERY_EVENT ? QUERY_HEADER_LEN : EXECUTE_LOAD_QUERY_HEADER_LEN);
  if (length < start + BINLOG_CHECKSUM_LEN) return;
  const size_t end = length - (has_checksum ? BINLOG_CHECKSUM_LEN : 0);
  const size_t size = uint2korr(event + LOG_EVENT_HEADER_LEN + Q_STATUS_VARS_LEN_OFFSET);
  // A damaged event keeps its checksum, so that the replica finds it out.
  if (size > end - start ||
      (has_checksum && uint4korr(event + end) != my_checksum(0, event, end)))
    return;
  recode_for_mysql(event + start, size);
  if (has_checksum) int4store(event + end, my_checksum(0, event, end));
}

bool log_password_change(THD *thd, const char *user, const char *host,
                         const LEX_CSTRING &plugin, const LEX_CSTRING &hash) {
  StringBuffer<STRING_BUFFER_USUAL_SIZE> statement(system_charset_info);
  const auto add = [&](const char *words, const char *text, size_t length) {
    return statement.append(words, strlen(words)) ||
           append_query_string(system_charset_info, &statement, text, length,
                               thd->variables.sql_mode & MODE_NO_BACKSLASH_ESCAPES);
  };
  thd->clear_error();
  return add("ALTER USER ", user, strlen(user)) || add("@", host, strlen(host)) ||
         add(" IDENTIFIED WITH ", plugin.str, plugin.length) ||
         add(" AS ", hash.str, hash.length) ||
         thd->binlog_query(THD::STMT_QUERY_TYPE, statement.ptr(), statement.length(),
                           false, false, false, 0) > 0;
}

}  // namespace mysql5
}  // namespace outrider
