// SPDX-License-Identifier: GPL-2.0-only
/* What upstream's files call, apart from the replica's I/O thread and the dump thread.
Each does nothing unless the settings ask for it. One that returns true has failed, and
has given the session an error. */
#pragma once

#include <cstddef>
#include <cstdint>

#include "mode.h"

class Create_func;
class Gtid_log_event;
class Item;
class Log_event;
class Master_info;
class MYSQL_BIN_LOG;
class Protocol;
class THD;
struct rpl_group_info;
struct st_mysql_const_lex_string;
template <typename T>
class List;

namespace outrider {
namespace gtid {

// The binary log, in logging.cc.

/** After recovery, and before the new log is opened. It writes to the error log. */
bool start();
/** These two add MySQL's events beside upstream's GTID and its list of GTIDs, which are
written under LOCK_log. They pass any other event by. */
bool write_before(MYSQL_BIN_LOG &log, Log_event &next);
bool write_after(MYSQL_BIN_LOG &log, Log_event &event);
/** How many zeros the event needs after a body of that length. */
size_t padding_for(const Gtid_log_event &event, size_t length);
/** The session's group is logged, and committed in order. */
void group_written(THD *thd);
/** An XA statement has reached the engines, and still holds the backup lock. */
void xa_finished(THD *thd);
/** Under LOCK_index, when the oldest logs have left the index. */
void logs_purged();
void logs_resetting();
void shut_down();

// Sessions, in session.cc and consistency.cc.

/** Lives as long as a statement runs. */
class Statement {
 public:
  explicit Statement(THD *thd) : m_thd(thd) {
    if (settings.enforcement != Enforcement::kOff) begin();
  }
  Statement(const Statement &) = delete;
  Statement &operator=(const Statement &) = delete;
  ~Statement() {
    if (m_may_spend_claim) end();
  }

  /** Whether it has been refused or skipped, and so has its answer. */
  bool is_answered() const { return m_is_answered; }

 private:
  void begin();
  void end();

  THD *const m_thd;
  bool m_is_answered = false, m_may_spend_claim = false;
};

/** Once the statement's tables are locked. */
bool refuses_tables(THD *thd);
/** Whether the emptying of a MEMORY table must stay out of the log. */
bool hides_emptied_table(THD *thd);
void end_session(THD *thd);

Create_func *builder_of(const st_mysql_const_lex_string &name);

// The applier, in applier.cc and redone_statements.cc.

/** Takes the place of upstream's apply_event(). */
int apply(Log_event *event, rpl_group_info *group);
void group_failed(THD *thd);
/** Whether this thread runs a statement again after a crash, and the error says that the
first attempt took effect. */
bool means_already_done(int error);
/** Before an event is logged. @return whether it must not be; there is no error */
bool recovery_leaves_out(Log_event *event);
/** Whether this thread prepares an XA transaction again that is in the log already. */
bool is_redoing_prepare();

// A replica's connections, in source.cc and source_statements.cc.

/** Before relay-log.info is read, after that, and if there is none. */
void load_source(Master_info *connection, const char *master_info);
void recover_position(Master_info *connection);
void begin_position(Master_info *connection);
/** Line 23 of master.info, and our own keys at its end. */
const char *auto_position_line(const Master_info &connection);
std::string source_keys(const Master_info &connection);
void close_source(Master_info *connection);

/** For the parser. @return whether CHANGE MASTER has such an option */
bool take_master_option(THD *thd, const st_mysql_const_lex_string &name, uint64_t value);
/** Before CHANGE MASTER changes anything, and when it has passed every check. */
bool refuses_change(THD *thd, const Master_info &connection);
void change_source(THD *thd, Master_info *connection);
bool refuses_skip_counter(THD *thd, const Master_info &connection);

/** The further columns of SHOW MASTER STATUS, and of SHOW SLAVE STATUS. */
void describe_log_status(THD *thd, List<Item> *columns);
void send_log_status(Protocol *protocol);
void describe_source_status(THD *thd, List<Item> *columns);
/** Under the connection's data_lock. */
void send_source_status(Protocol *protocol, const Master_info &connection);
/** For the later series, where that statement is a query. */
bool select_source_status(THD *thd);

}  // namespace gtid
}  // namespace outrider
