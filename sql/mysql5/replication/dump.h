// SPDX-License-Identifier: GPL-2.0-only
/* Part of mariadb-dump, which is written in C. MySQL refuses a value for a generated
column, so the dump of a server in 5.7 mode has none. */
#pragma once

/** @param column its name, extra and expression, from information_schema */
static my_bool is_computed(MYSQL_ROW column) {
  return strstr(column[1], "GENERATED") && column[2] &&
         strcmp(column[2], "ROW START") != 0 && strcmp(column[2], "ROW END") != 0;
}

/** @return how many columns to leave out: the generated ones, or none */
static my_ulonglong columns_to_leave_out(MYSQL *server, MYSQL_RES *columns) {
  my_ulonglong count = 0;
  MYSQL_ROW row;
  MYSQL_RES *mode;
  while ((row = mysql_fetch_row(columns))) count += is_computed(row);
  mysql_data_seek(columns, 0);
  if (!count || count == mysql_num_rows(columns) ||
      mysql_query(server, "SHOW VARIABLES LIKE 'mysql_compat'") ||
      !(mode = mysql_store_result(server)))
    return 0;
  row = mysql_fetch_row(mode);
  if (!row || strcmp(row[1], "5.7") != 0) count = 0;
  mysql_free_result(mode);
  return count;
}
