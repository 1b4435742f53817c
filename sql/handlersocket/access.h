// SPDX-License-Identifier: GPL-2.0-only
// Which tables a client of the HandlerSocket plugin may open. Include it after upstream's
// headers.
#pragma once

#include "sql_table.h"

#include <algorithm>
#include <cstring>

namespace outrider {
namespace handlersocket {

/** The option handlersocket_databases. */
extern char *databases;

/** The plugin opens files past the parser's checks, and other names than these can lead
to the files of another database. */
inline bool is_plain_name(const char *name) {
  const size_t length = strlen(name);
  const Well_formed_prefix valid(system_charset_info, name, length, NAME_CHAR_LEN);
  return length && valid.length() == length && !check_mysql50_prefix(name);
}

/** Ignores case, as some file systems do. */
inline bool is_system_schema(const char *database) {
  const auto names = {"mysql", "sys", "performance_schema", "information_schema"};
  return std::any_of(names.begin(), names.end(),
                     [&](const char *name) { return !strcasecmp(name, database); });
}

/** Commas separate the names, and spaces around a name do not count. */
inline bool is_listed(const char *database, const char *list) {
  const size_t length = strlen(database);
  while (*(list += strspn(list, ", "))) {
    const char *name = list;
    list += strcspn(list, ",");
    const char *end = list;
    while (end[-1] == ' ') end--;
    if (name + length == end && !memcmp(name, database, length)) return true;
  }
  return false;
}

/** @return the error for the client, or nullptr if it may open the table */
inline const char *refusal(const char *database, const char *table) {
  if (!is_plain_name(database) || !is_plain_name(table)) return "invalid_name";
  const bool is_open =
      databases ? is_listed(database, databases) : !is_system_schema(database);
  return is_open ? nullptr : "not_in_handlersocket_databases";
}

}  // namespace handlersocket
}  // namespace outrider
