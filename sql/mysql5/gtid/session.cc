// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "set_var.h"
#include "sql_parse.h"

#include "session.h"

#include "consistency.h"
#include "empty_group.h"
#include "hooks.h"
#include "ledger.h"
#include "mysql5/files.h"
#include "store.h"

namespace outrider {
namespace gtid {

namespace {

/** Until then no statement needs to look for a claim. */
std::atomic<bool> was_ever_set;

/** Such a statement runs whatever gtid_next says. */
bool changes_nothing(THD *thd) {
  LEX *lex = thd->lex;
  switch (lex->sql_command) {
    case SQLCOM_SET_OPTION:
      for (set_var_base &change : lex->var_list)
        if (dynamic_cast<set_var_password *>(&change)) return false;
      return !lex->uses_stored_routines();
    case SQLCOM_SELECT:
    case SQLCOM_DO:
      return !lex->uses_stored_routines();
    // What these run comes here by itself.
    case SQLCOM_PREPARE:
    case SQLCOM_EXECUTE:
    case SQLCOM_EXECUTE_IMMEDIATE:
    case SQLCOM_DEALLOCATE_PREPARE:
    case SQLCOM_CALL:
    case SQLCOM_CHANGE_DB:
    case SQLCOM_EMPTY_QUERY:
      return true;
    // Upstream counts it among the SHOW statements.
    case SQLCOM_BINLOG_BASE64_EVENT:
      return false;
    default:
      return sql_command_flags[lex->sql_command] & CF_STATUS_COMMAND;
  }
}

bool ends_transaction(const THD *thd) {
  return thd->lex->sql_command == SQLCOM_COMMIT ||
         thd->lex->sql_command == SQLCOM_ROLLBACK;
}

bool is_logged(const THD *thd) { return thd->variables.option_bits & OPTION_BIN_LOG; }

bool execute_unlogged(THD *thd) try {
  ledger().execute_unlogged(thd);
  save_ledger();
  return false;
} catch (const mysql5::Failure &failure) {
  return refuse(ER_ERROR_ON_WRITE, failure.what());
}

}  // namespace

bool set_next(THD *thd, const std::string &value) try {
  if (thd->in_sub_stmt)
    return refuse(kInsideRoutine, "A function or a trigger cannot set gtid_next");
  if (thd->in_active_multi_stmt_transaction())
    return refuse(kInsideTransaction, "End the transaction before you set gtid_next");
  const bool is_anonymous = !strcasecmp(value.c_str(), "ANONYMOUS");
  if (is_anonymous && is_on())
    return refuse(kAnonymousWithGtids, "With gtid_mode=ON no transaction is ANONYMOUS");
  if (is_anonymous || !strcasecmp(value.c_str(), "AUTOMATIC")) {
    ledger().release(thd);
    return false;
  }
  const Gtid gtid = Gtid::parse(value);
  if (!is_on())
    return refuse(kNextNeedsGtids, "gtid_next takes a GTID only with gtid_mode=ON");
  was_ever_set = true;
  if (ledger().claim(thd, gtid) != Claim::kNone) return false;
  thd->send_kill_message();
  return true;
} catch (const Damaged &) {
  return refuse(kMalformedGtid, "'" + value.substr(0, 200) + "' is not a GTID");
}

std::string next_of(const THD *thd) {
  const Claim claim = ledger().claim_of(thd);
  return claim.state == Claim::kNone ? "AUTOMATIC" : claim.gtid.text();
}

void Statement::begin() {
  THD *thd = m_thd;
  if (thd->slave_thread) return;
  m_is_answered = refuses_statement(thd);
  if (m_is_answered || thd->in_sub_stmt || !was_ever_set || changes_nothing(thd)) return;
  const Claim claim = ledger().claim_of(thd);
  switch (claim.state) {
    case Claim::kNone:
      break;
    case Claim::kRedundant:
      m_is_answered = true;
      my_ok(thd);
      break;
    case Claim::kSpent:
      m_is_answered = !ends_transaction(thd) &&
                      refuse(kNextIsSpent, "The transaction " + claim.gtid.text() +
                                               " has ended. Set gtid_next again");
      break;
    case Claim::kHeld:
    case Claim::kLost:
      m_may_spend_claim = true;
      // A lost one is in the log already.
      if (claim.state == Claim::kHeld && thd->lex->sql_command == SQLCOM_COMMIT &&
          is_logged(thd) && thd->in_active_multi_stmt_transaction())
        m_is_answered = fill_if_empty(thd);
  }
}

void Statement::end() {
  THD *thd = m_thd;
  const Claim claim = ledger().claim_of(thd);
  const bool is_open = claim.state == Claim::kHeld || claim.state == Claim::kLost;
  if (!is_open || thd->in_active_multi_stmt_transaction()) return;
  if (thd->is_error() || thd->lex->sql_command == SQLCOM_ROLLBACK)
    return ledger().abandon(thd);
  if (thd->in_multi_stmt_transaction_mode() && thd->lex->sql_command != SQLCOM_COMMIT &&
      !(sql_command_flags[thd->lex->sql_command] & CF_IMPLICIT_COMMIT_END))
    return;
  thd->get_stmt_da()->set_overwrite_status(true);
  if (is_logged(thd) && claim.state == Claim::kHeld)
    log_empty_group(thd);
  else
    execute_unlogged(thd);
  thd->get_stmt_da()->set_overwrite_status(false);
}

bool hides_emptied_table(THD *thd) {
  return is_on() && (thd->slave_thread || opt_readonly ||
                     ledger().claim_of(thd).state != Claim::kNone);
}

void end_session(THD *thd) {
  if (!is_on()) return;
  ledger().publish(thd, true);
  ledger().release(thd);
}

}  // namespace gtid
}  // namespace outrider
