// SPDX-License-Identifier: GPL-2.0-only
// Part of log.cc, because the binlog caches are private to it.
#include "empty_group.h"
#include "raw_event.h"
#include "transaction.h"

bool outrider::gtid::fill_if_empty(THD *thd) {
  binlog_cache_mngr *caches = thd->binlog_setup_trx_data();
  if (!caches) return true;
  if (!caches->trx_cache.empty()) return false;
  thd->binlog_start_trans_and_stmt();
  // Upstream logs no transaction without an event, and every reader passes this one by.
  RawEvent note(thd, ANNOTATE_ROWS_EVENT, "Empty transaction");
  if (mysql_bin_log.write_event(&note, &caches->trx_cache,
                                &caches->trx_cache.cache_log)) {
    my_error(ER_ERROR_ON_WRITE, MYF(0), "the binary log's cache", errno);
    trans_rollback_stmt(thd);
    return true;
  }
  counters.empty_groups++;
  return trans_commit_stmt(thd);
}

bool outrider::gtid::log_empty_group(THD *thd) {
  // The commit of the statement is then that of its transaction.
  const ulonglong kept = thd->variables.option_bits;
  thd->variables.option_bits &=
      ~(OPTION_NOT_AUTOCOMMIT | OPTION_BEGIN | OPTION_GTID_BEGIN);
  const enum_sql_command command = thd->lex->sql_command;
  thd->lex->sql_command = SQLCOM_COMMIT;
  const bool failed = fill_if_empty(thd);
  thd->lex->sql_command = command;
  thd->variables.option_bits = kept;
  return failed;
}
