// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log.h"
#include "log_event.h"
#include "semisync_master.h"
#include "sql_parse.h"

#include "xa_recovery.h"

#include <memory>
#include <mutex>

#include "binlog/reader/tail_scan.h"
#include "binlog/carry/redo.h"
#include "binlog/log_files.h"
#include "binlog/recovery.h"
#include "log_scan.h"
#include "mysql5/gtid/hooks.h"
#include "mysql5/gtid/store.h"

namespace outrider {
namespace xa {

my_bool reconcile;
ulonglong transactions_reconciled;

namespace {

std::set<Key> prepared;

/** While it exists, the log's last word on an XID may not be the last that happened. */
const char kUnloggedMarker[] = ".unlogged-xa";
/** Exists until a crash has been dealt with, by when a new log hides the crashed one. */
const char kUnfinishedMarker[] = ".reconciling";
bool was_interrupted;

XID xid_of(const Key &key) {
  XID xid;
  const long global = uchar(key[4]), branch = uchar(key[5]);
  xid.set(sint4korr(key.data()), &key[6], global, &key[6 + global], branch);
  return xid;
}

bool has_crashed(const std::string &log) {
  return binlog::read_events(log, false, [](const binlog::Event &) {}) !=
         binlog::TailScan::kClosed;
}

/** Reads the logs from the crashed one backwards.
@param lost  gets the lone prepares of an applier, which its primary has to send again
@return each other XID's missing step */
std::map<Key, Step> missing_steps(std::vector<std::string> logs,
                                  std::vector<gtid::Gtid> *lost) {
  std::map<Key, Step> missing;
  std::set<Key> decided, wanted = prepared;
  // Prepares before the checkpoint reached the engines.
  std::string checkpoint;
  bool before_checkpoint = false;
  for (bool is_last = true; !logs.empty() && !(before_checkpoint && wanted.empty());
       logs.pop_back(), is_last = false) {
    const std::string &name = logs.back();
    LogScan log_scan(uint32_t(global_system_variables.server_id), prepared);
    const binlog::TailScan::Verdict verdict =
        binlog::read_events(name, !is_last || was_interrupted,
                            [&](const binlog::Event &event) { log_scan.add(event); });
    if (verdict != binlog::TailScan::kSound) break;

    for (const auto &mention : log_scan.last_steps) {
      if (!decided.insert(mention.first).second) continue;
      const bool is_prepared = wanted.erase(mention.first);
      if (is_prepared ? mention.second != kCommit && mention.second != kRollback
                      : mention.second != kPrepare || before_checkpoint)
        continue;
      const auto replicated = log_scan.replicated.find(mention.first);
      if (replicated == log_scan.replicated.end())
        missing.insert(mention);
      else
        lost->push_back(replicated->second);
    }
    if (checkpoint.empty() && (log_scan.has_new_work || !was_interrupted))
      checkpoint = log_scan.checkpoint;
    before_checkpoint |= checkpoint == my_basename(name.c_str());
  }
  return missing;
}

/** Runs XA COMMIT or XA ROLLBACK. @return whether that failed */
bool finish(THD *thd, const Key &key, Step logged) {
  XID xid = xid_of(key);
  // The engine has rolled a lone prepare back, and nobody was told that it succeeded.
  const bool is_lone_prepare = logged == kPrepare;
  if (is_lone_prepare && xid_cache_insert(&xid)) return true;
  thd->variables.option_bits &= ~OPTION_BIN_LOG;
  if (is_lone_prepare) thd->variables.option_bits |= OPTION_BIN_LOG;
  thd->variables.sql_log_bin = is_lone_prepare;

  lex_start(thd);
  thd->reset_for_next_command();
  thd->lex->xid = &xid;
  thd->lex->xa_opt = XA_NONE;
  thd->lex->sql_command = logged == kCommit ? SQLCOM_XA_COMMIT : SQLCOM_XA_ROLLBACK;
  const bool failed = logged == kCommit ? trans_xa_commit(thd) : trans_xa_rollback(thd);
  char text[ser_buf_size];
  serialize_xid(text, sizeof text, xid.formatID, xid.gtrid_length, xid.bqual_length,
                xid.data);
  if (failed) {
    sql_print_error("Cannot finish XA transaction %s: %s", text,
                    thd->is_error() ? thd->get_stmt_da()->message() : "unknown error");
    return true;
  }
  sql_print_information("XA transaction %s: %s", text,
                        is_lone_prepare ? "logged the rollback of its unfinished prepare"
                        : logged == kCommit ? "committed, as the binary log has it"
                                            : "rolled back, as the binary log has it");
  transactions_reconciled++;
  prepared.erase(key);
  return false;
}

bool finish_all(const std::map<Key, Step> &steps) {
  if (steps.empty()) return false;
  THD *const callers = current_thd;
  std::unique_ptr<THD> thd(new THD(0));
  thd->store_globals();
  thd->init();
  thd->security_ctx->skip_grants();
  thd->variables.option_bits &= ~OPTION_NOT_AUTOCOMMIT;
  thd->variables.option_bits |= OPTION_AUTOCOMMIT;
#ifdef HAVE_REPLICATION
  // No replica can connect yet, so none could acknowledge.
  const bool semi_sync = repl_semisync_master.get_master_enabled();
  if (semi_sync) repl_semisync_master.disable_master();
#endif
  bool failed = false;
  for (const auto &step : steps)
    failed = failed || finish(thd.get(), step.first, step.second);
#ifdef HAVE_REPLICATION
  if (semi_sync && repl_semisync_master.enable_master()) failed = true;
#endif
  thd.reset();
  set_current_thd(callers);
  return failed;
}

bool has_started;

}  // namespace

void note_unlogged_step() {
  static std::mutex mutex;
  static bool is_noted;
  if (!has_started) return;
  const std::lock_guard<std::mutex> lock(mutex);
  if (!is_noted) is_noted = binlog::create_marker(kUnloggedMarker);
}

const xid_t *before_prepare(THD *thd, bool has_changes) {
  const XID *const users = thd->get_xid();
  if (!reconcile || !has_started || !thd->transaction->xid_state.is_explicit_XA())
    return users;
  // The log has a one-phase commit under the server's own XID, like any other.
  if (thd->lex->sql_command == SQLCOM_XA_COMMIT) return &thd->transaction->implicit_xid;
  if (has_changes && thd->lex->sql_command == SQLCOM_XA_PREPARE &&
      !prepare_is_logged(thd) && !gtid::is_redoing_prepare())
    note_unlogged_step();
  return users;
}

bool syncs_rollback(const xid_t &xid) {
  return reconcile && opt_bin_log && sync_binlog_period == 1 &&
         !const_cast<xid_t &>(xid).get_my_xid();
}

void note_prepared(const xid_t &xid) {
  Key key(6, '\0');
  int4store(&key[0], xid.formatID);
  key[4] = char(xid.gtrid_length);
  key[5] = char(xid.bqual_length);
  prepared.insert(key.append(xid.data, xid.gtrid_length + xid.bqual_length));
}

void before_new_log() {
  was_interrupted = binlog::has_marker(kUnfinishedMarker);
  if (reconcile && binlog::was_fully_synced()) binlog::create_marker(kUnfinishedMarker);
}

bool reconcile_with_log() {
  // An InnoDB that is absent or read-only may not report what it has prepared.
  if (!reconcile || WSREP_ON || !carry::redo_log) {
    if (sync_binlog_period == 1) binlog::create_marker(kUnloggedMarker);
    return false;
  }
  std::vector<std::string> logs = binlog::listed_logs();
  if (!logs.empty()) logs.pop_back();
  if (sync_binlog_period == 1 && !prepared.empty() && !binlog::was_fully_synced() &&
      !logs.empty() && has_crashed(logs.back()))
    binlog::create_marker(kUnloggedMarker);
  // With fewer syncs the log may lack a step that the engine has taken.
  std::vector<gtid::Gtid> lost;
  const std::map<Key, Step> steps =
      binlog::was_fully_synced() ? missing_steps(logs, &lost) : std::map<Key, Step>();

  if (!binlog::has_marker(kUnloggedMarker)) {
    if (gtid::take_back(lost) || finish_all(steps)) return true;
  } else if (!steps.empty() || !lost.empty()) {
    sql_print_warning(
        "%zu XA transactions differ between the binary log and the engines. They are "
        "left "
        "as they are, because some XA statements were not logged. See XA RECOVER.",
        steps.size() + lost.size());
  } else if (prepared.empty()) {
    binlog::remove_marker(kUnloggedMarker);
  }
  binlog::remove_marker(kUnfinishedMarker);
  prepared.clear();
  has_started = true;
  return false;
}

}  // namespace xa
}  // namespace outrider
