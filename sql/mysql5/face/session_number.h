// SPDX-License-Identifier: GPL-2.0-only
// Include it after upstream's headers.
#pragma once

#include "set_var.h"

namespace outrider {
namespace mysql5 {

/** A variable with a global and a session value, which is a number or one of some names.
Upstream's kinds need a member in every session, and a plugin's variable cannot be absent
outside 5.7 mode. */
class SessionNumber final : public sys_var {
 public:
  /** @param choices null for a plain number */
  SessionNumber(const char *name, const char *help, ulonglong initial, TYPELIB *choices);

  /** Call it once plugins are loaded. Until then sessions have the global value. */
  void make_room_in_sessions();

  ulong value(THD *thd) const;

 private:
  bool do_check(THD *thd, set_var *change) override;
  void session_save_default(THD *, set_var *change) override;
  void global_save_default(THD *, set_var *change) override;
  bool session_update(THD *thd, set_var *change) override;
  bool global_update(THD *, set_var *change) override;
  const uchar *session_value_ptr(THD *thd, const LEX_CSTRING *) const override;
  const uchar *global_value_ptr(THD *thd, const LEX_CSTRING *) const override;
  const uchar *default_value_ptr(THD *thd) const override;
  const uchar *shown(THD *thd, ulong number) const;

  ulong m_global;
  MYSQL_THD_KEY_T m_key = -1;
};

}  // namespace mysql5
}  // namespace outrider
