// SPDX-License-Identifier: GPL-2.0-only
/* The time that a statement spends planning and waiting for pages, for the slow log.

It is a built-in plugin so that its variable and its sums live outside THD, whose layout
stays the one that stock's plugins were compiled for. */
#pragma once

#include "my_global.h"

#include "lookahead/waits.h"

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

/** A statement of a stored program has sums of its own, which also go to its caller.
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
  Waits m_callers_waits{};
};

void start_statement(THD *thd);

/** For a statement that keeps the engine's statistics. */
void add_wait(THD *thd, Waits::Kind kind, uint64_t micros, Obstacle obstacle);

/** The end of the slow log's Pages_read_time line. */
class WaitsField {
 public:
  explicit WaitsField(THD *thd);
  const char *text() const { return m_text; }

 private:
  char m_text[224];
};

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
