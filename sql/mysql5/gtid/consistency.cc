// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "set_var.h"
#include "sql_parse.h"

#include "consistency.h"

#include "hooks.h"

namespace outrider {
namespace gtid {

namespace {

bool is_checked(const THD *thd) {
  return settings.enforcement != Enforcement::kOff && !thd->slave_thread &&
         mysql_bin_log.is_open() && thd->variables.option_bits & OPTION_BIN_LOG;
}

bool object_to(THD *thd, Error error, const char *deed) {
  const std::string message =
      std::string("enforce_gtid_consistency does not allow ") + deed;
  if (settings.enforcement == Enforcement::kOn) return refuse(error, message);
  push_warning(thd, Sql_condition::WARN_LEVEL_WARN, error, message.c_str());
  return false;
}

bool refuses_settings(LEX *lex) {
  for (set_var_base &change : lex->var_list) {
    if (!change.is_system()) continue;
    const std::string name = static_cast<set_var &>(change).var->name.str;
    for (const char *fixed : {"binlog_alter_two_phase", "binlog_error_action",
                              "gtid_strict_mode", "log_bin_compress"})
      if (name == fixed)
        return refuse(ER_OPTION_PREVENTS_STATEMENT,
                      name + " is fixed while gtid_mode is ON");
  }
  return false;
}

}  // namespace

bool refuses_statement(THD *thd) {
  LEX *lex = thd->lex;
  if (lex->sql_command == SQLCOM_SET_OPTION) return is_on() && refuses_settings(lex);
  const bool creates = lex->sql_command == SQLCOM_CREATE_TABLE;
  if (!(creates || lex->sql_command == SQLCOM_DROP_TABLE) || !is_checked(thd))
    return false;
  if (lex->tmp_table())
    return thd->in_multi_stmt_transaction_mode() &&
           object_to(thd, kTemporaryInTransaction,
                     "a temporary table to be created or dropped in a transaction");
  return creates && lex->first_select_lex()->item_list.elements &&
         object_to(thd, kCreatesFromSelect, "CREATE TABLE ... SELECT");
}

bool refuses_tables(THD *thd) {
  if (!is_checked(thd)) return false;
  LEX *lex = thd->lex;
  const bool logs_temporary = !thd->is_current_stmt_binlog_format_row();
  const bool cannot_roll_back =
      lex->stmt_accessed_table(LEX::STMT_WRITES_NON_TRANS_TABLE) ||
      (logs_temporary && lex->stmt_accessed_table(LEX::STMT_WRITES_TEMP_NON_TRANS_TABLE));
  return cannot_roll_back &&
         !(sql_command_flags[lex->sql_command] & CF_AUTO_COMMIT_TRANS) &&
         sql_command_flags[lex->sql_command] & CF_CAN_GENERATE_ROW_EVENTS &&
         (lex->stmt_accessed_table(LEX::STMT_WRITES_TRANS_TABLE) ||
          trans_has_updated_trans_table(thd)) &&
         object_to(
             thd, kMixesEngines,
             "a table without transactions to be changed with or after one that has "
             "them");
}

}  // namespace gtid
}  // namespace outrider
