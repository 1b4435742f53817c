// SPDX-License-Identifier: GPL-2.0-only
/* Included by ddl_log.cc, whose file and entries are private to it. */

namespace outrider {
namespace ddl {

/** Stock leaves an execute entry's UUID empty, and never reads it. The sync of the xid,
which follows, covers this write. */
static bool note_end_of_log(uint execute_entry) {
  const LogPlace end = end_of_log();
  uchar place[12];
  static_assert(sizeof place <= MY_UUID_SIZE, "it takes the UUID's place");
  int4store(place, end.number);
  int8store(place + 4, end.offset);
  return end.number &&
         mysql_file_pwrite(global_ddl_log.file_id, place, sizeof place,
                           global_ddl_log.io_size * execute_entry + DDL_LOG_UUID_POS,
                           MYF(MY_WME | MY_NABP));
}

/** Whether the statement is in the binary log although stock has not found it: it was
logged as a transaction, or the log has moved on. Overwrites the entry's strings. */
static bool was_logged(const DDL_LOG_ENTRY &execute) {
  mysql_mutex_assert_owner(&LOCK_gdl);
  DDL_LOG_ENTRY first;
  if (!execute.xid || read_ddl_log_entry(execute.next_entry, &first)) return false;
  // In statement format, stock drops the table of a CREATE ... SELECT and logs that.
  if (first.action_type == DDL_LOG_CREATE_TABLE_ACTION &&
      first.phase == DDL_CREATE_TABLE_PHASE_LOG)
    return false;
  return has_xid({uint4korr(execute.uuid), uint8korr(execute.uuid + 4)}, execute.xid);
}

/** Runs before any entry does, because one entry can depend on another.
@return whether a write failed */
static bool close_logged_statements() {
  for (uint position = 1; position <= global_ddl_log.num_entries; position++) {
    DDL_LOG_ENTRY entry;
    if (!read_ddl_log_entry(position, &entry) &&
        entry.entry_type == DDL_LOG_EXECUTE_CODE && was_logged(entry) &&
        (disable_execute_entry(position) || ddl_log_sync_no_lock()))
      return true;
  }
  return false;
}

/** @return the entries of a PendingStatement, with strings that outlive the next read */
static std::vector<DDL_LOG_ENTRY> read_pending_statement(THD *thd, uint position) {
  std::vector<DDL_LOG_ENTRY> chain;
  for (DDL_LOG_ENTRY entry; position; position = entry.next_entry) {
    if (chain.size() == global_ddl_log.num_entries ||
        read_ddl_log_entry(position, &entry) || !is_pending_statement(entry))
      return {};
    for (LEX_CSTRING *text :
         {&entry.db, &entry.name, &entry.from_name, &entry.tmp_name, &entry.extra_name})
      text->str = thd->strmake(text->str, text->length);
    chain.push_back(entry);
  }
  return chain;
}

static void finish_pending_statements(THD *thd) {
  mysql_mutex_assert_owner(&LOCK_gdl);
  for (uint position = 1; position <= global_ddl_log.num_entries; position++) {
    DDL_LOG_ENTRY execute;
    if (read_ddl_log_entry(position, &execute) ||
        execute.entry_type != DDL_LOG_EXECUTE_CODE ||
        (execute.unique_id & DDL_LOG_RETRY_MASK) > DDL_LOG_MAX_RETRY)
      continue;
    const std::vector<DDL_LOG_ENTRY> chain =
        read_pending_statement(thd, execute.next_entry);
    if (chain.empty()) continue;
    mysql_mutex_unlock(&LOCK_gdl);
    finish_pending_statement(thd, chain);
    mysql_mutex_lock(&LOCK_gdl);
  }
}

}  // namespace ddl
}  // namespace outrider
