// SPDX-License-Identifier: GPL-2.0-only
/* The ledger on disk: the binary logs, outrider_gtids and auto.cnf. Each function throws
a mysql5::Failure that names the file and the cause. */
#pragma once

#include <string>
#include <vector>

#include "format/saved.h"

namespace outrider {
namespace gtid {

/** @return whether that log has a head. Those from gtid_mode=OFF have none. */
bool read_head(const std::string &log, Set *head);
/** @param logs  oldest first */
Set oldest_head(const std::vector<std::string> &logs);

/** Call it after recovery, and before the new log is opened. */
void load_ledger();
void save_ledger();
/** Call it when nothing is logged any more. */
void save_for_shutdown();
/** For RESET MASTER. */
void forget_everything();
/** For a takeover, in which no ledger is loaded. */
void save_inherited(const Set &executed);

/** Makes logged GTIDs unexecuted again. @return whether it failed; it throws nothing */
bool take_back(const std::vector<Gtid> &lost);

/** A statement is not atomic with its GTID, so its start is made durable first. */
void note_running(const RunningStatement &statement);
void note_failed(const Gtid &gtid);
/** Those that a crash has cut short, and that are still not executed. */
std::vector<RunningStatement> interrupted_statements();

}  // namespace gtid
}  // namespace outrider
