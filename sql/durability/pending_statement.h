// SPDX-License-Identifier: GPL-2.0-only
/* For statements that stock carries out and then logs, with nothing to connect the two
after a crash. Such a statement is first noted in ddl_recovery.log, in entries that stock
takes for finished. Recovery logs it if it took effect and is not in the binary log. */
#pragma once

#include "ddl_log.h"

#include <vector>

namespace outrider {
namespace ddl {

/** The session's current statement. Its locks must outlive this object. Each begin_
function returns whether it failed, and does nothing for a statement that is not logged.
*/
class PendingStatement {
 public:
  explicit PendingStatement(THD *thd) : m_thd(thd) {}
  PendingStatement(const PendingStatement &) = delete;
  PendingStatement &operator=(const PendingStatement &) = delete;
  ~PendingStatement() { end(); }

  /** Recovery runs it again, since any number of partitions may have been emptied. */
  bool begin_truncate(const TABLE_LIST &table);
  /** It took effect if the definition differs once stock's recovery is done. */
  bool begin_alter(const TABLE_LIST &table);
  /** It took effect if db.opt differs. If not, a folder that it made is removed. */
  bool begin_database(const LEX_CSTRING &name);
  /** It takes effect now: this disables the entry by which recovery would undo it. */
  bool begin_and_disable(DDL_LOG_MEMORY_ENTRY *undo);

  void end() { ddl_log_complete(&m_state); }

 private:
  struct Note;
  friend void finish_pending_statement(THD *, const std::vector<DDL_LOG_ENTRY> &);

  bool is_logged() const;
  bool begin(Note note, uint unless_active = 0);

  THD *const m_thd;
  DDL_LOG_STATE m_state{};
};

/** Whether a chain that starts with this entry is a PendingStatement's. */
bool is_pending_statement(const DDL_LOG_ENTRY &first);

/** For recovery, after stock's entries. Call it without LOCK_gdl. */
void finish_pending_statement(THD *thd, const std::vector<DDL_LOG_ENTRY> &chain);

}  // namespace ddl
}  // namespace outrider
