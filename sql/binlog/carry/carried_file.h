// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <mutex>
#include <string>

#include "format/record.h"
#include "key.h"

namespace outrider {
namespace carry {

/** The active binary log, whose end may be durable only in redo. Invariants:
- Bytes reach the file only after their record, and so their prepares, are durable.
- Everything before a record's offset is synced or in an earlier record.
- No checkpoint passes a record whose bytes are not synced.
A carried commit cannot be rolled back, so a failed write or sync ends the process, and
a write to a full disk waits.

Lock order: LOCK_log, m_sync_mutex, m_mutex, InnoDB's log latch. */
class CarriedFile {
 public:
  /** @param file  opened apart from the log's own, so that each hears of a failed write
   */
  CarriedFile(int file, const Identity &identity, const Key &key, uint64_t synced_end)
      : m_file(file),
        m_identity(identity),
        m_key(key),
        m_synced_end(synced_end),
        m_written_end(synced_end) {}
  ~CarriedFile();

  // These are for the holder of LOCK_log.

  /** Whether a record may follow on at this offset. */
  bool can_carry(uint64_t offset, uint64_t length);
  /** Makes sure that the later write finds space, where the file system can. */
  bool reserve(uint64_t offset, uint64_t length);
  /** Logs the bytes and takes them over. @return the LSN to sync */
  uint64_t carry(uint64_t offset, std::string &bytes);
  /** For bytes that took upstream's path. */
  void note_flush(uint64_t end, bool synced);
  void release_reserve();

  // These are for any thread.

  /** Writes the carried bytes, if redo is durable up to their record. */
  void write_up_to(uint64_t durable_lsn);
  /** Whether a record that ends at or before lsn may be unsynced. */
  bool needs_sync(uint64_t lsn);
  void sync();
  /** Syncs, and unless more was carried meanwhile, says so in redo. Recovery then
  has no need of the binary logs. */
  void settle();

 private:
  const int m_file;
  const Identity m_identity;
  const Key m_key;
  uint64_t m_reserved_end = 0;

  /** Held over a sync, or a second one could succeed while the first reports the error.
   */
  std::mutex m_sync_mutex;
  /** Guards the rest. */
  std::mutex m_mutex;
  uint64_t m_synced_end, m_written_end;
  /** The ends of the last record that was logged, written and synced. */
  uint64_t m_logged_lsn = 0, m_written_lsn = 0, m_synced_lsn = 0;
  /** The end of the last record that said that all before it was synced. */
  uint64_t m_settled_lsn = 0;
  /** Belongs at m_written_end. */
  std::string m_unwritten;
};

}  // namespace carry
}  // namespace outrider
