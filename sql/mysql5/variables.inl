// SPDX-License-Identifier: GPL-2.0-only
// Part of sys_vars.cc, whose checks of the variables that these mirror are file-local.
#include "face/variables.h"
#include "language/read_only.h"
#include "mode.h"
#include "start/hooks.h"

static const char *mysql_compat_names[] = {"OFF", "AUTO", "5.7", nullptr};
static Sys_var_enum Sys_mysql_compat(
    "mysql_compat",
    "5.7 gives MySQL 5.7's options, defaults and SQL. AUTO does so on a directory that"
    " came from MySQL, and elsewhere only accepts more syntax. OFF is MariaDB unchanged",
    READ_ONLY GLOBAL_VAR(outrider::mysql5::compat), CMD_LINE(REQUIRED_ARG),
    mysql_compat_names, DEFAULT(outrider::mysql5::kAuto));

// Later series have these two.
#if MYSQL_VERSION_ID < 110000
static Sys_var_tx_isolation Sys_transaction_isolation(
    "transaction_isolation", "The same as tx_isolation",
    NO_SET_STMT SESSION_VAR(tx_isolation), NO_CMD_LINE, tx_isolation_names,
    DEFAULT(ISO_REPEATABLE_READ), NO_MUTEX_GUARD, NOT_IN_BINLOG,
    ON_CHECK(check_tx_isolation));

static Sys_var_tx_read_only Sys_transaction_read_only(
    "transaction_read_only", "The same as tx_read_only", SESSION_VAR(tx_read_only),
    NO_CMD_LINE, DEFAULT(0), NO_MUTEX_GUARD, NOT_IN_BINLOG, ON_CHECK(check_tx_read_only));
#endif

/** Turning it on must wait for the commits that are under way. */
class Sys_var_super_read_only
    : public Sys_var_on_access_global<Sys_var_mybool,
                                      PRIV_SET_SYSTEM_GLOBAL_VAR_READ_ONLY> {
 public:
  using Sys_var_on_access_global::Sys_var_on_access_global;

  bool global_update(THD *thd, set_var *var) override {
    if (!var->save_result.ulonglong_value) return Sys_var_mybool::global_update(thd, var);
    return outrider::mysql5::raise_fence(thd);
  }
};

static Sys_var_super_read_only Sys_super_read_only(
    "super_read_only", "Turn read_only on, for accounts with READ_ONLY ADMIN too",
    GLOBAL_VAR(outrider::mysql5::super_read_only), CMD_LINE(OPT_ARG), DEFAULT(FALSE),
    NO_MUTEX_GUARD, NOT_IN_BINLOG, ON_CHECK(check_read_only));

void outrider::mysql5::add_constant(const char *name, const char *help,
                                    const char *value) {
  READ_ONLY_SYSVAR static const char *values[8];
  static size_t count;
  DBUG_ASSERT(count < array_elements(values));
  const char **held = &values[count++];
  // A variable lasts as long as the server.
  ::new (my_once_alloc(sizeof(Sys_var_charptr), MYF(MY_FAE))) Sys_var_charptr(
      name, help, READ_ONLY GLOBAL_VAR(*held), NO_CMD_LINE, DEFAULT(value));
}
