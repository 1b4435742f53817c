// SPDX-License-Identifier: GPL-2.0-only
/* Keeps max_allowed_packet from giving a replica other values than its primary.

A function whose result is over that limit warns and gives NULL, or a part of the result.
A statement that meets the limit is therefore logged with it, as a user variable, which
any reader of binary logs accepts. A replica runs that statement with the lower of this
limit and its own. If it meets a limit that may be lower than the primary's, it stops. */
#pragma once

class THD;

namespace outrider {

/** Lives while a logged statement is applied. Row events carry their values, and need
 * none. */
class ReplicatedStatement {
 public:
  ReplicatedStatement(THD *thd, bool is_parallel);
  ReplicatedStatement(const ReplicatedStatement &) = delete;
  ReplicatedStatement &operator=(const ReplicatedStatement &) = delete;
  ~ReplicatedStatement();

  /** Call it once the statement's user variables are set, which a filter defers. */
  static void adopt_logged_limit();

  /** Sees each condition that any session is about to raise.
  @return whether an error was raised in its place */
  static bool replaces_condition(THD *thd, unsigned code);

 private:
  static thread_local ReplicatedStatement *s_current;

  THD *const m_thd;
  const char *const m_limit_name;
  const unsigned long m_own_limit;
  /** The highest that a server can have, unless the log says otherwise. */
  unsigned long m_primary_limit;
};

}  // namespace outrider
