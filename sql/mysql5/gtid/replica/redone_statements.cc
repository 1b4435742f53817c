// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"
#include "rpl_mi.h"

#include "redone_statements.h"

#include "durability/ddl_recovery.h"
#include "mysql5/gtid/hooks.h"
#include "mysql5/gtid/ledger.h"
#include "mysql5/gtid/store.h"

namespace outrider {
namespace gtid {

namespace {

thread_local bool is_redoing, was_already_done;

RunningStatement note_of(const Query_log_event &statement, const Gtid &gtid) {
  const std::string text(statement.query, statement.q_len);
  // Any kind of comment may come before the word, or around it.
  const bool drops = strcasestr(text.c_str(), "DROP");
  return {gtid, statement.server_id, my_checksum(0, text.data(), text.size()), drops};
}

}  // namespace

bool means_already_done(int error) {
  if (!is_redoing) return false;
  for (const int done :
       {ER_BAD_DB_ERROR, ER_BAD_TABLE_ERROR, ER_CANNOT_REVOKE_ROLE, ER_CANNOT_USER,
        ER_DB_CREATE_EXISTS, ER_DB_DROP_EXISTS, ER_EVENT_ALREADY_EXISTS,
        ER_EVENT_DOES_NOT_EXIST, ER_NONEXISTING_GRANT, ER_NONEXISTING_PROC_GRANT,
        ER_NONEXISTING_TABLE_GRANT, ER_SP_ALREADY_EXISTS, ER_SP_DOES_NOT_EXIST,
        ER_TABLE_EXISTS_ERROR, ER_TRG_ALREADY_EXISTS, ER_TRG_DOES_NOT_EXIST,
        ER_UDF_EXISTS, ER_UNKNOWN_VIEW})
    if (error == done) return was_already_done = true;
  return false;
}

bool recovery_leaves_out(Log_event *event) {
  if (!is_on() || !ddl::is_recovering || event->get_type_code() != QUERY_EVENT)
    return false;
  THD *thd = event->thd;
  ledger().release(thd);
  thd->variables.server_id = global_system_variables.server_id;
  event->server_id = uint32(thd->variables.server_id);
  const RunningStatement logged = note_of(*static_cast<Query_log_event *>(event), {});
  const bool is_drop = !strncmp(static_cast<Query_log_event *>(event)->query, "DROP", 4);
  bool may_be_part = false;
  for (const RunningStatement &noted : interrupted_statements()) {
    if (noted.checksum == logged.checksum) {
      ledger().claim(thd, noted.gtid);
      thd->variables.server_id = event->server_id = noted.server_id;
      return false;
    }
    may_be_part |= noted.drops && is_drop;
  }
  return may_be_part;
}

#ifdef HAVE_REPLICATION

int apply_statement(Query_log_event *statement, rpl_group_info *group, const Gtid &gtid) {
  THD *thd = group->thd;
  bool was_interrupted = false;
  for (const RunningStatement &noted : interrupted_statements())
    was_interrupted |= noted.gtid == gtid;
  note_running(note_of(*statement, gtid));

  is_redoing = was_interrupted;
  was_already_done = false;
  int result = statement->apply_event(group);
  is_redoing = false;
  if (result) {
    note_failed(gtid);
  } else if (was_already_done && ledger().claim_of(thd).state == Claim::kHeld) {
    // Our own replicas have not seen it yet.
    const LEX_CSTRING database = {statement->db, statement->db_len};
    thd->set_db(&database);
    result = thd->binlog_query(THD::STMT_QUERY_TYPE, statement->query, statement->q_len,
                               false, true, false, 0) > 0;
    thd->set_db(&null_clex_str);
  }
  return result;
}

#endif

}  // namespace gtid
}  // namespace outrider
