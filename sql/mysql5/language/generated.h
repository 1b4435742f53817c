// SPDX-License-Identifier: GPL-2.0-only
/* Generated columns whose value depends on a session's settings. 5.7 lets them be stored
and indexed, and stock does not. */
#pragma once

#include "mysql5/mode.h"

class Field;
class MY_LOCALE;
class String;
class THD;
class Time_zone;
class Virtual_column_info;
struct TABLE;

namespace outrider {
namespace mysql5 {

/** Upstream gives USER() and WEEK() the same flag. This tells them apart, so that in 5.7
mode an expression with only that flag depends on nothing but settings. */
unsigned flags_of_function(const char *name, unsigned flags);

/** The flags of a generated column that still forbid storing or indexing it. */
unsigned without_settings(unsigned flags);

/** Whether another session could have stored another value in the column. */
bool depends_on_settings(const Field &column);

/** Whether the upgrade's copy takes the column's value as 5.7 stored it. */
bool keeps_stored_value(const Field &column);

/** Whether a row that exists keeps the column's value. Stock computes it again before it
deletes or replaces the row, which another session's settings would change. */
bool trusts_stored_value(const Field &column);

/** Adds what stock needs to open the table to a definition that starts at `start`. */
void make_readable_by_stock(String *definitions, size_t start);
/** Undoes that. */
void restore_own_text(String *definition, size_t start);

struct Settings {
  Time_zone *time_zone;
  MY_LOCALE *locale;
  unsigned long long sql_mode;
  unsigned long week_format;
  unsigned division_digits;
};

/** Call it before any client can change a global variable. */
void remember_start_settings();

/** An index on a virtual column is searched by computing the value again. So in a table
that has one, virtual columns are computed with the settings of the server's start. */
class VirtualColumnSettings {
 public:
  VirtualColumnSettings(THD *thd, const TABLE *table)
      : m_thd(is_57() && indexes_virtual_column(*table) ? thd : nullptr) {
    if (is_57()) depth++;
  }
  VirtualColumnSettings(const VirtualColumnSettings &) = delete;
  VirtualColumnSettings &operator=(const VirtualColumnSettings &) = delete;
  ~VirtualColumnSettings() {
    use_for(nullptr);
    if (is_57()) depth--;
  }

  /** In 5.7 mode: whether this thread is at an expression of a table's definition. */
  static bool is_in_definition() { return depth; }

  /** Switches to the start's settings or back to the session's, as this needs. */
  void use_for(const Virtual_column_info *expression) {
    if (m_thd) choose(expression);
  }

 private:
  static bool indexes_virtual_column(const TABLE &table);
  void choose(const Virtual_column_info *expression);

  static thread_local unsigned depth;
  THD *const m_thd;
  Settings m_sessions = {};
  bool m_is_switched = false;
};

}  // namespace mysql5
}  // namespace outrider
