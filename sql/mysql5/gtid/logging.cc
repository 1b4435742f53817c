// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"

#include "hooks.h"

#include "binlog/error_action.h"
#include "binlog/log_files.h"
#include "format/outbound.h"
#include "ledger.h"
#include "mysql5/files.h"
#include "raw_event.h"
#include "store.h"
#include "variables.h"

namespace outrider {
namespace gtid {

namespace {

using mysql5::Failure;

// Both under LOCK_log.
Clock last_clock;
uint64_t last_commit_id;

/** The members of one group commit held their locks together, so they do not conflict. */
Clock next_clock(const Gtid_log_event &ours) {
  const bool stands_alone =
      ours.flags2 & (Gtid_log_event::FL_DDL | Gtid_log_event::FL_STANDALONE);
  const uint64_t commit_id = stands_alone ? 0 : ours.commit_id;
  if (!commit_id || commit_id != last_commit_id)
    last_clock.last_committed = last_clock.sequence_number;
  last_commit_id = commit_id;
  last_clock.sequence_number++;
  return last_clock;
}

Visible visibility_of(const Gtid_log_event &ours) {
  if (ours.flags2 & (Gtid_log_event::FL_PREPARED_XA | Gtid_log_event::FL_COMPLETED_XA))
    return Visible::kAfterXa;
  return ours.flags2 & Gtid_log_event::FL_TRANSACTIONAL ? Visible::kInLogOrder
                                                        : Visible::kAtOnce;
}

void report(const Failure &failure) {
  sql_print_error("gtid_mode: %s", mysql5::printable(failure.what()).c_str());
}

}  // namespace

bool start() try {
  if (!settings.wants_gtids || opt_bootstrap) return false;
  load_ledger();
  show_uuid(text_of(ledger().own_uuid()));
  has_started = true;
  return false;
} catch (const Failure &failure) {
  report(failure);
  return true;
}

bool write_after(MYSQL_BIN_LOG &log, Log_event &event) {
  if (!is_on() || log.is_relay_log || event.get_type_code() != GTID_LIST_EVENT)
    return false;
  mysql_mutex_assert_owner(log.get_log_lock());
  last_clock = {};
  last_commit_id = 0;
  RawEvent head(PREVIOUS_GTIDS_LOG_EVENT, ledger().logged().encode());
  head.flags = kMayBeIgnored;
  return log.write_event(&head);
}

bool write_before(MYSQL_BIN_LOG &log, Log_event &next) {
  if (!is_on() || log.is_relay_log || next.get_type_code() != GTID_EVENT) return false;
  mysql_mutex_assert_owner(log.get_log_lock());
  auto &ours = static_cast<Gtid_log_event &>(next);
  THD *thd = ours.thd;
  Gtid gtid;
  if (!ledger().take(thd, !thd->slave_thread, visibility_of(ours), &gtid))
    return refuse(kNextIsSpent,
                  "This needs a GTID of its own, but the one that was given is used up");
  RawEvent event(GTID_LOG_EVENT, gtid_event_body(gtid, next_clock(ours)));
  event.thd = thd;
  event.server_id = ours.server_id;
  event.when = ours.when;
  // The ledger has it now, so the server must not go on without it.
  if (log.write_event(&event)) binlog::on_failure("write a GTID to", errno);
  status_var_add(thd->status_var.binlog_bytes_written, event.data_written);
  return false;
}

size_t padding_for(const Gtid_log_event &event, size_t length) {
  if (!is_on() || !(event.flags2 & Gtid_log_event::FL_PREPARED_XA)) return 0;
  const size_t room = room_for_xa_start(event.xid.gtrid_length + event.xid.bqual_length);
  return room - std::min(room, length);
}

void group_written(THD *thd) {
  if (is_on()) ledger().publish(thd, false);
}

void xa_finished(THD *thd) {
  if (is_on()) ledger().publish(thd, true);
}

void logs_purged() try {
  if (is_on()) ledger().set_oldest_head(oldest_head(binlog::listed_in(mysql_bin_log)));
} catch (const Failure &failure) {
  report(failure);
}

void logs_resetting() try {
  if (is_on()) forget_everything();
} catch (const Failure &failure) {
  // The logs are still whole, and the next start finds the old sets in them.
  report(failure);
  binlog::on_failure("reset", errno);
}

void shut_down() try {
  if (is_on()) save_for_shutdown();
} catch (const Failure &failure) {
  report(failure);
}

}  // namespace gtid
}  // namespace outrider
