// SPDX-License-Identifier: GPL-2.0-only
/* The time that a statement spends planning, for the slow log.

It is a built-in plugin so that its variable and its sum live outside THD, whose layout
stays the one that stock's plugins were compiled for. */
#pragma once

#include "my_global.h"

class THD;

namespace outrider {
namespace statistics_time {

/** Adds its lifetime to the statement's sum, unless another timer is already running. */
class Timer {
 public:
  explicit Timer(THD *thd);
  Timer(const Timer &) = delete;
  Timer &operator=(const Timer &) = delete;
  ~Timer();

 private:
  /** nullptr if this one does not count. */
  THD *m_thd = nullptr;
  ulonglong m_start = 0;
};

/** A statement of a stored program has a sum of its own, which also goes to its caller.
 */
class NestedStatement {
 public:
  explicit NestedStatement(THD *thd);
  NestedStatement(const NestedStatement &) = delete;
  NestedStatement &operator=(const NestedStatement &) = delete;
  ~NestedStatement();

 private:
  THD *m_thd;
  ulonglong m_callers_sum = 0;
};

void start_statement(THD *thd);

/** The end of the slow log's Query_time line; empty when the variable is off. */
class LogField {
 public:
  LogField(THD *thd, ulonglong query_micros);
  const char *text() const { return m_text; }

 private:
  char m_text[64];
};

}  // namespace statistics_time
}  // namespace outrider
