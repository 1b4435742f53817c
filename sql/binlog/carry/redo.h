// SPDX-License-Identifier: GPL-2.0-only
/* Between the binary log and InnoDB, for binlog_in_redo. */
#pragma once

#include <cstddef>
#include <cstdint>

class THD;

namespace outrider {
namespace carry {

struct Record;

/** What the binary log asks of InnoDB. */
class RedoLog {
 public:
  /** Whether a commit's redo is synced, to a file. */
  virtual bool is_durable() const = 0;
  /** Waits for a checkpoint if the log is nearly full. Hold no lock. */
  virtual void make_room() = 0;
  /** Logs all or nothing of a record of any length. It never waits for a checkpoint.
  @return the LSN of its end */
  virtual uint64_t append(const Record &record) = 0;
  virtual uint64_t synced_lsn() const = 0;
  virtual void sync(uint64_t lsn) = 0;
  /** Leaves the sync to the next commit, or to InnoDB's periodic one. */
  virtual void write(uint64_t lsn) = 0;
  /** Whether the redo log is on the same file system as this file. */
  virtual bool shares_volume_with(int file) const = 0;
  /** Waits until a checkpoint has passed all that was appended or recovered, or until the
  session is killed. Hold no lock. @return false if it was killed */
  virtual bool leave_records_behind() = 0;

 protected:
  ~RedoLog() = default;
};

/** Null unless InnoDB has started for writing. */
extern RedoLog *redo_log;

/** @return true if the sync of this prepare is left to the binary log's group commit */
bool defer_prepare_sync(THD *thd, uint64_t lsn);

/** Makes the records up to lsn dispensable. Call once redo is durable that far, with no
latch. It waits for neither LOCK_log nor a group's leader. */
void before_checkpoint(uint64_t lsn);

/** Call for each record that recovery meets. */
void collect(uint64_t lsn, const uint8_t *record, size_t size);

/** Restores the binary log from those records, or ends the process. Call with redo synced
and before any checkpoint, which even a failed start would otherwise write. */
void replay();

/** Call once redo_log is set, so that a second crash finds nothing left to restore. */
void after_replay();

}  // namespace carry
}  // namespace outrider
