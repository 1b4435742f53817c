// SPDX-License-Identifier: GPL-2.0-only
/* What differs in the SQL layer between the upstream series. Include it after upstream's
headers. storage/innobase/upstream_innodb.h does the same for InnoDB. */
#pragma once

#include "log.h"
#include "parse_file.h"
#include "sql_locale.h"
#include "sql_select.h"

#include <algorithm>

namespace outrider {
namespace upstream {

#if MYSQL_VERSION_ID < 110000

using CopyField = Copy_field;

constexpr file_opt_type kPlainString = FILE_OPTIONS_STRING;

inline const handlerton *binlog() { return binlog_hton; }

inline bool is_innodb(const handlerton &engine) {
  return engine.db_type == DB_TYPE_INNODB;
}

inline bool is_ordered(const KEY &key) {
  return !(key.flags & (HA_SPATIAL | HA_FULLTEXT));
}

inline const char *name_of(const MY_LOCALE &locale) { return locale.name; }

inline void log_default_collations(THD *) {}

/** Repeats what make_join_statistics() has derived from the table's row count. */
inline void price_scan_again(JOIN_TAB &tab) {
  tab.scan_time();
  const double seeks =
      std::min(static_cast<double>(tab.found_records) / 10, tab.read_time * 3);
  set_if_bigger(tab.worst_seeks, seeks);
}

#else

using CopyField = const Copy_field;

constexpr file_opt_type kPlainString = FILE_OPTIONS_ESTRING;

inline const transaction_participant *binlog() { return &binlog_tp; }

inline bool is_innodb(const transaction_participant &participant) {
  return hton2plugin[participant.slot]->plugin->type == MYSQL_STORAGE_ENGINE_PLUGIN &&
         static_cast<const handlerton &>(participant).db_type == DB_TYPE_INNODB;
}

inline bool is_ordered(const KEY &key) {
  return key.algorithm != HA_KEY_ALG_RTREE && key.algorithm != HA_KEY_ALG_FULLTEXT &&
         key.algorithm != HA_KEY_ALG_VECTOR;
}

inline const char *name_of(const MY_LOCALE &locale) { return locale.name.str; }

/** Without them in its next event, a replica gives a character set another collation. */
inline void log_default_collations(THD *thd) {
  thd->used |= THD::CHARACTER_SET_COLLATIONS_USED;
}

inline void price_scan_again(JOIN_TAB &tab) { tab.estimate_scan_time(); }

#endif

}  // namespace upstream
}  // namespace outrider
