// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "strfunc.h"
#include "sys_vars_shared.h"

#include "session_number.h"

namespace outrider {
namespace mysql5 {

namespace {

constexpr int kNoOptionId = 0;

}  // namespace

SessionNumber::SessionNumber(const char *name, const char *help, ulonglong initial,
                             TYPELIB *choices)
    : sys_var(&all_sys_vars, name, help, SESSION | NO_SET_STATEMENT,
              reinterpret_cast<char *>(&m_global) -
                  reinterpret_cast<char *>(&global_system_variables),
              kNoOptionId, REQUIRED_ARG, choices ? SHOW_CHAR : SHOW_ULONG,
              longlong(initial), nullptr, VARIABLE_NOT_IN_BINLOG, nullptr, nullptr,
              nullptr),
      m_global(initial) {
  option.var_type |= choices ? GET_ENUM : GET_ULONG;
  option.typelib = choices;
  option.max_value = ULONG_MAX;
  option.block_size = 1;
}

void SessionNumber::make_room_in_sessions() {
  if (thd_key_create(&m_key)) m_key = -1;
}

// A session's room starts as 0, so it holds the value plus 1.
ulong SessionNumber::value(THD *thd) const {
  // Making the room takes LOCK_global_system_variables, which a reader may hold.
  const bool has_room = m_key >= 0 && thd->variables.dynamic_variables_ptr &&
                        uint(m_key) <= thd->variables.dynamic_variables_head;
  const auto own = has_room ? reinterpret_cast<ulong>(thd_getspecific(thd, m_key)) : 0;
  return own ? own - 1 : m_global;
}

bool SessionNumber::session_update(THD *thd, set_var *change) {
  const ulong number =
      std::min<ulong>(change->save_result.ulonglong_value, ULONG_MAX - 1);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return m_key < 0 || thd_setspecific(thd, m_key, reinterpret_cast<void *>(number + 1));
}

bool SessionNumber::global_update(THD *, set_var *change) {
  m_global = change->save_result.ulonglong_value;
  return false;
}

bool SessionNumber::do_check(THD *, set_var *change) {
  Item *given = change->value;
  longlong number;
  if (option.typelib && given->result_type() == STRING_RESULT) {
    StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer;
    const String *word = given->val_str_ascii(&buffer);
    if (!word) return true;
    number = longlong{find_type(option.typelib, word->ptr(), word->length(), false)} - 1;
  } else {
    number = given->val_int();
    if (given->null_value) return true;
  }
  if (option.typelib && ulonglong(number) >= option.typelib->count) return true;
  change->save_result.ulonglong_value = number < 0 && !given->unsigned_flag ? 0 : number;
  return false;
}

void SessionNumber::session_save_default(THD *, set_var *change) {
  change->save_result.ulonglong_value = m_global;
}

void SessionNumber::global_save_default(THD *, set_var *change) {
  change->save_result.ulonglong_value = option.def_value;
}

const uchar *SessionNumber::shown(THD *thd, ulong number) const {
  if (option.typelib)
    return reinterpret_cast<const uchar *>(option.typelib->type_names[number]);
  thd->sys_var_tmp.ulong_value = number;
  return reinterpret_cast<const uchar *>(&thd->sys_var_tmp.ulong_value);
}

const uchar *SessionNumber::session_value_ptr(THD *thd, const LEX_CSTRING *) const {
  return shown(thd, value(thd));
}

const uchar *SessionNumber::global_value_ptr(THD *thd, const LEX_CSTRING *) const {
  return shown(thd, m_global);
}

const uchar *SessionNumber::default_value_ptr(THD *thd) const {
  return shown(thd, option.def_value);
}

}  // namespace mysql5
}  // namespace outrider
