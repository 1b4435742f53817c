// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "set_var.h"
#include "sql_parse.h"
#include "sql_show.h"
#include "sys_vars_shared.h"

#include "variables.h"

#include "ledger.h"
#include "mode.h"
#include "mysql5/files.h"
#include "session.h"
#include "show_value.h"
#include "store.h"

namespace outrider {
namespace gtid {

namespace {

/** A variable whose text functions give and take. */
class Text final : public sys_var {
 public:
  using Get = std::string (*)(const THD *);
  /** @return whether it failed; then the session has an error */
  using Put = bool (*)(THD *, const std::string &);

  Text(const char *name, const char *help, int scope, Get get, Put put = nullptr,
       const char *initial = "")
      : sys_var(&all_sys_vars, name, help,
                scope | NO_SET_STATEMENT | (put ? 0 : READONLY), 0, -1, NO_ARG, SHOW_CHAR,
                0, nullptr, VARIABLE_NOT_IN_BINLOG, nullptr, nullptr, nullptr),
        m_get(get),
        m_put(put),
        m_initial(initial) {
    option.var_type |= GET_STR;
  }

 private:
  bool do_check(THD *thd, set_var *change) override {
    StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer;
    const String *given = change->value->val_str_ascii(&buffer);
    if (!given) return true;
    change->save_result.string_value = {thd->strmake(given->ptr(), given->length()),
                                        given->length()};
    return !change->save_result.string_value.str;
  }
  bool on_check_access_session(THD *thd) const override {
    return check_global_access(thd, PRIV_SET_SYSTEM_SESSION_VAR_GTID_SEQ_NO);
  }
  void session_save_default(THD *, set_var *change) override {
    change->save_result.string_value = {const_cast<char *>(m_initial), strlen(m_initial)};
  }
  void global_save_default(THD *thd, set_var *change) override {
    session_save_default(thd, change);
  }
  bool session_update(THD *thd, set_var *change) override {
    const LEX_STRING &given = change->save_result.string_value;
    return m_put(thd, std::string(given.str, given.length));
  }
  bool global_update(THD *thd, set_var *change) override {
    return session_update(thd, change);
  }
  const uchar *session_value_ptr(THD *thd, const LEX_CSTRING *) const override {
    return reinterpret_cast<const uchar *>(thd->strdup(m_get(thd).c_str()));
  }
  const uchar *global_value_ptr(THD *thd, const LEX_CSTRING *base) const override {
    return session_value_ptr(thd, base);
  }
  const uchar *default_value_ptr(THD *) const override {
    return reinterpret_cast<const uchar *>(m_initial);
  }

  const Get m_get;
  const Put m_put;
  const char *const m_initial;
};

char uuid[sizeof "00000000-0000-0000-0000-000000000000"];

bool set_purged(THD *thd, const std::string &value) try {
  if (!is_on()) {
    push_warning(thd, Sql_condition::WARN_LEVEL_WARN, ER_NOT_SUPPORTED_YET,
                 "gtid_purged is ignored, because gtid_mode is OFF");
    return false;
  }
  if (!ledger().start_from(Set::parse(value)))
    return refuse(
        kExecutedIsNotEmpty,
        "gtid_executed must be empty when gtid_purged is set. See RESET MASTER");
  save_ledger();
  return false;
} catch (const Damaged &) {
  return refuse(ER_WRONG_VALUE_FOR_VAR,
                "'" + value.substr(0, 200) + "' is not a set of GTIDs");
} catch (const mysql5::Failure &failure) {
  return refuse(ER_ERROR_ON_WRITE, failure.what());
}

std::string on_or_off(bool is_set) { return is_set ? "ON" : "OFF"; }

std::string enforcement(const THD *) {
  return settings.enforcement == Enforcement::kWarn
             ? "WARN"
             : on_or_off(settings.enforcement == Enforcement::kOn);
}

std::string repository(const THD *) { return "FILE"; }

template <std::atomic<size_t> Counters::*counter>
size_t count() {
  return counters.*counter;
}

}  // namespace

void add_variables() {
  const int global = sys_var::GLOBAL;
  static Text variables[] = {
      {"enforce_gtid_consistency", "Refuse statements that one GTID cannot cover", global,
       enforcement},
      {"gtid_executed", "The GTIDs of the transactions that this server has", global,
       [](const THD *) { return ledger().executed().text(); }},
      {"gtid_mode", "Whether every logged transaction has one of MySQL's GTIDs", global,
       [](const THD *) { return on_or_off(is_on()); }},
      {"gtid_next", "The GTID of the session's next transaction", sys_var::ONLY_SESSION,
       next_of, set_next, "AUTOMATIC"},
      {"gtid_purged", "The executed GTIDs that no binary log has", global,
       [](const THD *) { return ledger().purged().text(); }, set_purged},
      {"master_info_repository", "Where a replica keeps its settings", global,
       repository},
      {"relay_log_info_repository", "Where a replica shows its position", global,
       repository},
      {"server_uuid", "Tells this server from others", global,
       [](const THD *) { return std::string(uuid); }},
      {"slave_safe_position",
       "Without GTIDs, commit MySQL's position with each transaction, and apply in "
       "parallel",
       global, [](const THD *) { return on_or_off(settings.keeps_safe_position); }}};
}

void add_counters() {
  static SHOW_VAR shown[] = {
      show_value<count<&Counters::empty_groups>>("Mysql_compat_empty_groups"),
      show_value<count<&Counters::groups_skipped>>("Mysql_compat_groups_skipped"),
      show_value<count<&Counters::groups_translated>>("Mysql_compat_groups_translated"),
      show_value<count<&Counters::positions_recovered>>(
          "Mysql_compat_positions_recovered"),
      {nullptr, nullptr, SHOW_UNDEF}};
  add_status_vars(shown);
}

void show_uuid(const std::string &text) { strmake_buf(uuid, text.c_str()); }

}  // namespace gtid
}  // namespace outrider
