// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "sql_class.h"
#include "slave.h"
#include "sql_parse.h"

#include "packet_limit.h"

#include <algorithm>

namespace outrider {
namespace {

/** Stored in binary logs. A value with another meaning needs another version. */
LEX_CSTRING variable_name = {STRING_WITH_LEN("outrider_max_allowed_packet_v1")};

constexpr unsigned long kHighestLimit = 1UL << 30;

bool is_overflow(const THD &thd, unsigned code) {
  if (code == ER_CUT_VALUE_GROUP_CONCAT)
    return thd.variables.group_concat_max_len > thd.variables.max_allowed_packet;
  return code == ER_WARN_ALLOWED_PACKET_OVERFLOWED || code == ER_TOO_BIG_FOR_UNCOMPRESS;
}

/** Joins the user variables that are logged before the statement, but not the session's.
 */
void log_limit(THD *thd) {
  if (!opt_bin_log || !(is_update_query(thd->lex->sql_command) || thd->in_sub_stmt))
    return;

  static struct Variable : user_var_entry {
    Variable() { name = variable_name; }
  } variable;
  DYNAMIC_ARRAY *events = &thd->user_var_events;
  for (size_t i = 0; i < events->elements; i++)
    if ((*dynamic_element(events, i, BINLOG_USER_VAR_EVENT **))->user_var_event ==
        &variable)
      return;

  const ulonglong limit = thd->variables.max_allowed_packet;
  MEM_ROOT *root = thd->user_var_events_alloc;
  char *value = static_cast<char *>(memdup_root(root, &limit, sizeof limit));
  const BINLOG_USER_VAR_EVENT event = {&variable, value, sizeof limit,
                                       &type_handler_ulonglong, my_charset_bin.number};
  // Without the event, a replica stops where it need not.
  if (void *copy = value ? memdup_root(root, &event, sizeof event) : nullptr)
    insert_dynamic(events, static_cast<void *>(&copy));
}

/** To skip the whole statement instead would lose its other values too. */
bool accepts_overflow() {
#ifdef HAVE_REPLICATION
  return use_slave_mask &&
         bitmap_is_set(&slave_error_mask, ER_WARN_ALLOWED_PACKET_OVERFLOWED);
#else
  return false;
#endif
}

user_var_entry *logged_limit(THD *thd) {
  return get_variable(&thd->user_vars, &variable_name, false);
}

}  // namespace

thread_local ReplicatedStatement *ReplicatedStatement::s_current;

ReplicatedStatement::ReplicatedStatement(THD *thd, bool is_parallel)
    : m_thd(thd),
      m_limit_name(is_parallel ? "slave_max_allowed_packet" : "max_allowed_packet"),
      m_own_limit(thd->variables.max_allowed_packet),
      m_primary_limit(kHighestLimit) {
  // Galera's appliers get a statement before it has run anywhere.
  if (thd->slave_thread) s_current = this;
}

ReplicatedStatement::~ReplicatedStatement() {
  if (s_current != this) return;
  s_current = nullptr;
  m_thd->variables.max_allowed_packet = m_own_limit;
  // The memory of a deleted variable would stay taken until the thread ends.
  if (user_var_entry *entry = logged_limit(m_thd))
    update_hash(entry, true, nullptr, 0, &type_handler_slonglong, &my_charset_bin);
}

void ReplicatedStatement::adopt_logged_limit() {
  ReplicatedStatement *statement = s_current;
  const user_var_entry *entry = statement ? logged_limit(statement->m_thd) : nullptr;
  if (!entry) return;
  bool is_null;
  const longlong limit = entry->val_int(&is_null);
  if (limit <= 0) return;
  statement->m_primary_limit = std::min<ulonglong>(limit, kHighestLimit);
  statement->m_thd->variables.max_allowed_packet =
      std::min(statement->m_own_limit, statement->m_primary_limit);
}

bool ReplicatedStatement::replaces_condition(THD *thd, unsigned code) {
  if (!is_overflow(*thd, code) || thd->is_fatal_error) return false;
  const ReplicatedStatement *statement = s_current;
  if (!statement || statement->m_own_limit >= statement->m_primary_limit ||
      static_cast<int>(code) == thd->slave_expected_error || accepts_overflow()) {
    log_limit(thd);
    return false;
  }
  // Fatal, so that neither IGNORE nor a routine's handler carries on without the value.
  my_printf_error(
      ER_WARN_ALLOWED_PACKET_OVERFLOWED,
      "A value is larger than this replica's %s (%lu), and the primary may have "
      "stored it. Raise that limit to the primary's max_allowed_packet, and start "
      "the replica again. If the two are equal, the primary has no value either, and "
      "slave_skip_errors=1301 accepts that",
      MYF(ME_FATAL), statement->m_limit_name, statement->m_own_limit);
  return true;
}

}  // namespace outrider
