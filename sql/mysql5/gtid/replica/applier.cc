// SPDX-License-Identifier: GPL-2.0-only
/* One group in, one group out: an applier logs each GTID that it is given exactly once,
and makes up none. */
#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"
#include "rpl_mi.h"

#include "mysql5/files.h"
#include "mysql5/gtid/empty_group.h"
#include "mysql5/gtid/format/inbound.h"
#include "mysql5/gtid/hooks.h"
#include "mysql5/gtid/ledger.h"
#include "mysql5/gtid/store.h"
#include "mysql5/mode.h"
#include "redone_statements.h"
#include "source.h"

namespace outrider {
namespace gtid {

namespace {

/** The group that this thread applies. An applier has a thread of its own. */
thread_local struct {
  Claim claim;
  bool is_one_statement, is_xa, is_skipped;
} current;

void set_logging(THD *thd, bool logs) {
  thd->variables.sql_log_bin = logs;
  thd->variables.option_bits &= ~OPTION_BIN_LOG;
  if (logs) thd->variables.option_bits |= OPTION_BIN_LOG;
}

void forget_group(THD *thd) {
  if (current.claim.state == Claim::kLost) set_logging(thd, true);
  if (current.is_skipped) thd->variables.option_bits &= ~OPTION_BEGIN;
  current = {};
  ledger().release(thd);
}

}  // namespace

bool is_redoing_prepare() { return current.claim.state == Claim::kLost; }

void group_failed(THD *thd) {
  if (is_on() && thd == current_thd && thd->slave_thread) forget_group(thd);
}

#ifdef HAVE_REPLICATION

namespace {

int stop(rpl_group_info *group, unsigned error, const std::string &reason) {
  group->rli->report(ERROR_LEVEL, int(error), group->gtid_info(), "%s",
                     mysql5::printable(reason).c_str());
  group->thd->is_slave_error = true;
  return 1;
}

/** A parallel applier may try again after the session's error, and then reports none. */
int stop_for_session(rpl_group_info *group) {
  const THD *thd = group->thd;
  if (!thd->is_error()) return stop(group, ER_SLAVE_FATAL_ERROR, "Cannot log a GTID");
  const Diagnostics_area *error = thd->get_stmt_da();
  if (group->is_parallel_exec && (thd->killed || group->killed_for_retry ||
                                  error->sql_errno() == ER_PRIOR_COMMIT_FAILED))
    return 1;
  return stop(group, error->sql_errno(), error->message());
}

/** Our keys are not for the binary log, which goes on in the server's own domain. */
int apply_opener(Gtid_log_event *opener, rpl_group_info *group) {
  const int result = opener->apply_event(group);
  group->thd->variables.gtid_domain_id = global_system_variables.gtid_domain_id;
  group->thd->variables.gtid_seq_no = 0;
  return result;
}

void skip_group(THD *thd) {
  current.is_skipped = true;
  // This keeps the position at the group's start until its end.
  if (!current.is_one_statement) thd->variables.option_bits |= OPTION_BEGIN;
  counters.groups_skipped++;
}

int begin_group(Gtid_log_event *opener, rpl_group_info *group) {
  THD *thd = group->thd;
  forget_group(thd);
  // The binary log is the state, so mysql.gtid_slave_pos needs no row.
  group->gtid_pending = false;
  Gtid gtid = {{}, int64_t(opener->seq_no)};
  if (!find_origin(opener->domain_id, &gtid.uuid))
    return stop(group, ER_SLAVE_FATAL_ERROR,
                "The relay log is from an earlier run. RESET SLAVE fetches it again");
  // Otherwise each of two connections could hold a claim or a row that the other needs
  // first.
  if (connections_overlap() && thd->wait_for_prior_commit())
    return stop_for_session(group);
  const Relay_log_info *applier = group->rli;
  const auto gives_up = [applier] {
    return applier->abort_slave && !applier->stop_for_until;
  };
  current.claim = {ledger().claim(thd, gtid, gives_up), gtid};
  current.is_one_statement = opener->flags2 & Gtid_log_event::FL_STANDALONE;
  current.is_xa =
      opener->flags2 & (Gtid_log_event::FL_PREPARED_XA | Gtid_log_event::FL_COMPLETED_XA);
  if (current.claim.state == Claim::kNone) {
    my_error(thd->killed ? thd->killed_errno() : ER_QUERY_INTERRUPTED, MYF(0));
    return stop_for_session(group);
  }
  if (current.claim.state == Claim::kRedundant) {
    skip_group(thd);
    return 0;
  }
  if (current.claim.state != Claim::kLost) return apply_opener(opener, group);

  set_logging(thd, false);
  if (!apply_opener(opener, group)) return 0;
  // A second crash came after it was prepared again, and before that was noted.
  if (!thd->is_error() || thd->get_stmt_da()->sql_errno() != ER_XAER_DUPID) return 1;
  thd->clear_error(true);
  thd->variables.option_bits &= ~OPTION_GTID_BEGIN;
  skip_group(thd);
  return 0;
}

Query_log_event *as_statement(Log_event *event) {
  return event->get_type_code() == QUERY_EVENT ? static_cast<Query_log_event *>(event)
                                               : nullptr;
}

bool is_incident(Log_event *event) {
  const Query_log_event *statement = as_statement(event);
  return statement ? !strcmp(statement->query, kIncidentStatement)
                   : event->get_type_code() == INCIDENT_EVENT;
}

int apply_event(Log_event *event, rpl_group_info *group) {
  if (!is_incident(event)) return event->apply_event(group);
  if (group->rli->mi->source->skips_incident.exchange(false)) return 0;
  if (!as_statement(event)) return event->apply_event(group);
  // A filter would let the statement pass unnoticed.
  const LEX_CSTRING message = {STRING_WITH_LEN("The primary's error log has the cause")};
  return Incident_log_event(group->thd, INCIDENT_LOST_EVENTS, &message)
      .apply_event(group);
}

bool commits(Log_event *event) {
  Query_log_event *statement = as_statement(event);
  return statement ? statement->is_commit() : event->get_type_code() == XID_EVENT;
}

bool ends_group(Log_event *event) {
  if (current.is_one_statement)
    return !Log_event::is_part_of_group(event->get_type_code());
  Query_log_event *statement = as_statement(event);
  return commits(event) || event->get_type_code() == XA_PREPARE_LOG_EVENT ||
         (statement && statement->is_rollback());
}

bool is_unspent(THD *thd) { return ledger().claim_of(thd).state == Claim::kHeld; }

int end_group(Log_event *last, rpl_group_info *group) {
  THD *thd = group->thd;
  Query_log_event *statement = as_statement(last);
  if (current.is_skipped) {
    // The position must not pass a group that is still being applied.
    if (thd->wait_for_prior_commit()) return stop_for_session(group);
  } else {
    if (commits(last) && is_unspent(thd) && fill_if_empty(thd))
      return stop_for_session(group);
    const bool defines =
        statement && current.is_one_statement && !current.is_xa && !is_incident(last);
    if (const int result = defines ? apply_statement(statement, group, current.claim.gtid)
                                   : apply_event(last, group))
      return result;
  }
  if (current.claim.state == Claim::kLost) {
    ledger().execute_unlogged(thd);
    save_ledger();
  } else if (is_unspent(thd) && log_empty_group(thd)) {
    return stop_for_session(group);
  }
  forget_group(thd);
  return 0;
}

}  // namespace

int apply(Log_event *event, rpl_group_info *group) try {
  if (!mysql5::is_57() || !group->thd->slave_thread) return event->apply_event(group);
  const Log_event_type type = event->get_type_code();
  if (type == GTID_EVENT) {
    auto *opener = static_cast<Gtid_log_event *>(event);
    if (is_on()) return begin_group(opener, group);
    if (opener->domain_id == position_domain(*group->rli->mi))
      return apply_opener(opener, group);
  }
  if (!is_on() || !Log_event::is_group_event(type)) return apply_event(event, group);
  if (current.claim.state == Claim::kNone)
    return stop(group, ER_SLAVE_FATAL_ERROR,
                "The relay log has an event with no GTID. RESET SLAVE fetches it again");
  if (ends_group(event)) return end_group(event, group);
  return current.is_skipped ? 0 : apply_event(event, group);
} catch (const mysql5::Failure &failure) {
  return stop(group, ER_ERROR_ON_WRITE, failure.what());
}

#endif

}  // namespace gtid
}  // namespace outrider
