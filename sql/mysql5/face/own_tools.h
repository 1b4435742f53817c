// SPDX-License-Identifier: GPL-2.0-only
/* Part of mariadb-dump, which is written in C, and of mariadb-backup. They must know a
server that shows 5.7 for what it is, or the one would leave out sequences and roles, and
the other would refuse it. Include it after mysql.h. */
#pragma once

#include <string.h>

static inline int outrider_shows_57(const char *version) {
  return version[0] == '5' && strstr(version, "-outrider");
}

static inline unsigned long outrider_real_version(MYSQL *server) {
  return outrider_shows_57(mysql_get_server_info(server))
             ? MYSQL_VERSION_ID
             : mysql_get_server_version(server);
}

#undef mysql_get_server_version
#define mysql_get_server_version outrider_real_version
