// SPDX-License-Identifier: GPL-2.0-only
/* Part of mariadb-dump, which is written in C: --set-gtid-purged, as MySQL's has it. */
#pragma once

enum { kGtidsOff, kGtidsOn, kGtidsAuto };
static const char *gtid_choice_names[] = {"OFF", "ON", "AUTO", NULL};
static TYPELIB gtid_choices = {.count = 3, .name = "", .type_names = gtid_choice_names};
static ulong gtid_choice = kGtidsAuto;

/** @return the first value of the query's first row, to be freed with *rows, or null */
static const char *first_value(MYSQL *server, const char *query, MYSQL_RES **rows) {
  MYSQL_ROW row;
  *rows = mysql_query(server, query) ? NULL : mysql_store_result(server);
  return *rows && (row = mysql_fetch_row(*rows)) ? row[0] : NULL;
}

/** AUTO leaves the dumps of other servers as stock writes them. */
static my_bool wants_gtids(MYSQL *server) {
  MYSQL_RES *rows;
  const char *mode;
  my_bool is_on;
  if (gtid_choice != kGtidsAuto) return gtid_choice == kGtidsOn;
  mode = first_value(
      server, "SELECT @@GLOBAL.gtid_mode FROM DUAL WHERE @@mysql_compat = '5.7'", &rows);
  is_on = mode && !strcmp(mode, "ON");
  mysql_free_result(rows);
  return is_on;
}

/** Call it while nothing can commit. The load is not logged, since its rows have their
GTIDs already. @return whether it failed */
static my_bool write_gtids(MYSQL *server, FILE *dump) {
  MYSQL_RES *rows;
  const char *set = first_value(
      server, "SELECT @@GLOBAL.gtid_executed FROM DUAL WHERE @@GLOBAL.gtid_mode = 'ON'",
      &rows);
  const my_bool failed = !set || set[strspn(set, "0123456789abcdefABCDEF-:,\n")];
  if (failed)
    fprintf(stderr, "%s: --set-gtid-purged=ON needs a server with gtid_mode=ON\n",
            my_progname);
  else
    fprintf(dump,
            "SET @OLD_LOGGING=@@SESSION.SQL_LOG_BIN;\nSET @@SESSION.SQL_LOG_BIN=0;\n"
            "SET @@GLOBAL.GTID_PURGED='%s';\n",
            set);
  mysql_free_result(rows);
  return failed;
}

static void resume_logging(FILE *dump) {
  fputs("SET @@SESSION.SQL_LOG_BIN=@OLD_LOGGING;\n", dump);
}
