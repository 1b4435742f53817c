// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "carried_file.h"

#include <fcntl.h>
#include <my_sys.h>

#include <algorithm>

#include "binlog/error_action.h"
#include "binlog/full_disk.h"
#include "durability/length_sync.h"
#include "format/tail.h"
#include "redo.h"

namespace outrider {
namespace carry {

using Lock = std::lock_guard<std::mutex>;

CarriedFile::~CarriedFile() { close(m_file); }

bool CarriedFile::can_carry(uint64_t offset, uint64_t length) {
  const Lock lock(m_mutex);
  return offset == m_written_end && offset + length - m_synced_end <= kMostUnsyncedBytes;
}

bool CarriedFile::reserve(uint64_t offset, uint64_t length) {
  constexpr uint64_t kStepBytes = uint64_t{1} << 20;
  if (offset + length <= m_reserved_end) return true;
  if (fallocate(m_file, FALLOC_FL_KEEP_SIZE, off_t(offset), off_t(length + kStepBytes)) &&
      errno != EOPNOTSUPP)
    return false;
  m_reserved_end = offset + length + kStepBytes;
  return true;
}

void CarriedFile::release_reserve() {
  struct stat status;
  // A failure only wastes the space until the log is purged.
  if (!fstat(m_file, &status) && !ftruncate(m_file, status.st_size)) m_reserved_end = 0;
}

uint64_t CarriedFile::carry(uint64_t offset, std::string &bytes) {
  std::string secret = bytes;
  if (apply_key(m_key, offset, secret)) binlog::abort_server("encrypt the tail of", EIO);
  // Held over the append, so that a checkpoint that could pass the record finds it here.
  const Lock lock(m_mutex);
  DBUG_ASSERT(m_unwritten.empty() && offset == m_written_end);
  m_unwritten.swap(bytes);
  m_logged_lsn =
      redo_log->append({m_identity, m_synced_end, offset,
                        reinterpret_cast<const uint8_t *>(secret.data()), secret.size()});
  return m_logged_lsn;
}

void CarriedFile::note_flush(uint64_t end, bool synced) {
  if (!synced) {
    // binlog_preallocate may have shortened the file.
    m_reserved_end = 0;
    return;
  }
  const Lock lock(m_mutex);
  DBUG_ASSERT(m_unwritten.empty());
  m_synced_end = m_written_end = end;
  m_synced_lsn = m_written_lsn;
}

void CarriedFile::write_up_to(uint64_t durable_lsn) {
  const Lock lock(m_mutex);
  if (m_unwritten.empty() || m_logged_lsn > durable_lsn) return;
  const uchar *const bytes = reinterpret_cast<const uchar *>(m_unwritten.data());
  for (binlog::SpaceWait wait;
       my_pwrite(m_file, bytes, m_unwritten.size(), m_written_end, MYF(MY_NABP));)
    if (!wait.outlasts(my_errno)) binlog::abort_server("write", my_errno);
  m_written_end += m_unwritten.size();
  m_written_lsn = m_logged_lsn;
  m_unwritten.clear();
}

bool CarriedFile::needs_sync(uint64_t lsn) {
  const Lock lock(m_mutex);
  return m_synced_lsn < std::min(lsn, m_written_lsn);
}

void CarriedFile::sync() {
  const Lock one_at_a_time(m_sync_mutex);
  std::unique_lock<std::mutex> lock(m_mutex);
  const uint64_t end = m_written_end, lsn = m_written_lsn;
  lock.unlock();
  if (my_sync(m_file, MYF(MY_SYNC_LENGTH))) binlog::abort_server("sync", my_errno);
  lock.lock();
  m_synced_end = std::max(m_synced_end, end);
  m_synced_lsn = std::max(m_synced_lsn, lsn);
}

void CarriedFile::settle() {
  std::unique_lock<std::mutex> lock(m_mutex);
  if (m_synced_lsn < m_written_lsn) {
    lock.unlock();
    sync();
    lock.lock();
  }
  if (m_synced_lsn < m_logged_lsn) return;
  if (m_settled_lsn < m_logged_lsn)
    m_settled_lsn =
        redo_log->append({m_identity, m_synced_end, m_synced_end, nullptr, 0});
  const uint64_t lsn = m_settled_lsn;
  lock.unlock();
  if (lsn) redo_log->write(lsn);
}

}  // namespace carry
}  // namespace outrider
