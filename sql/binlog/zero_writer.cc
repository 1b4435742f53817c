// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "log.h"

#include "zero_writer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

namespace outrider {
namespace binlog {

namespace {
/** A commit's sync may have to write the piece that is in progress. */
constexpr uint64_t kPieceBytes = uint64_t{256} << 10;
constexpr uint64_t kLeadBytes = uint64_t{2} << 20;
constexpr uint64_t kReservedBytes = uint64_t{128} << 20;
/** The zero writer keeps the disk busy for at most a fifth of the time. */
constexpr int kRestPerWork = 4;
}  // namespace

PaddedFile::~PaddedFile() { close(m_file); }

bool PaddedFile::wants_zeros() const {
  return !m_trimmed && ready_end < std::min(end + kLeadBytes, m_limit);
}

bool PaddedFile::has_room() const {
  struct statvfs space;
  return !fstatvfs(m_file, &space) &&
         uint64_t{space.f_bavail} * space.f_frsize >= kReservedBytes;
}

int PaddedFile::lengthen(uint64_t offset) {
  const std::lock_guard<std::mutex> lock(m_length_mutex);
  return m_trimmed || !fallocate(m_file, 0, off_t(offset), kPieceBytes) ? 0 : errno;
}

int PaddedFile::fill() {
  const uint64_t offset = std::max<uint64_t>(ready_end, end / kPieceBytes * kPieceBytes);
  if (const int error = lengthen(offset)) return error;

  void *piece = mmap(nullptr, kPieceBytes, PROT_READ | PROT_WRITE, MAP_SHARED, m_file,
                     off_t(offset));
  if (piece == MAP_FAILED) return errno;
  // Without read-ahead the pages stay small, and each commit writes only its own.
  madvise(piece, kPieceBytes, MADV_RANDOM);
  int error = madvise(piece, kPieceBytes, MADV_POPULATE_WRITE) ? errno : 0;
  munmap(piece, kPieceBytes);
  // A log that is being closed is cut, here or by binlog_in_redo, under our feet.
  if (m_trimmed || (error && uint64_t(lseek(m_file, 0, SEEK_END)) < offset + kPieceBytes))
    return 0;
  if (!error && !my_disable_sync && fdatasync(m_file)) error = errno;
  if (!error) ready_end = offset + kPieceBytes;
  return error;
}

int PaddedFile::trim(uint64_t length) {
  const std::lock_guard<std::mutex> lock(m_length_mutex);
  m_trimmed = true;
  return ftruncate(m_file, off_t(length)) ? errno : 0;
}

bool ZeroWriter::request(const std::shared_ptr<PaddedFile> &file) {
  const std::lock_guard<std::mutex> lock(m_wanted_mutex);
  m_wanted = file;
  m_end_when_wanted = file->end;
  return m_worker.wake();
}

Worker::Clock::duration ZeroWriter::fill() {
  std::unique_lock<std::mutex> lock(m_wanted_mutex);
  const std::shared_ptr<PaddedFile> file = m_wanted.lock();
  const uint64_t end_when_wanted = m_end_when_wanted;
  lock.unlock();
  if (!file || !file->wants_zeros()) return {};

  const Worker::Clock::time_point start = Worker::Clock::now();
  const uint64_t ready_before = file->ready_end;
  if (const int error = file->has_room() ? file->fill() : ENOSPC) {
    report(*file, error);
    return std::chrono::seconds(1);
  }
  if (file->ready_end != ready_before) bytes_written += kPieceBytes;
  // While commits come it is for them to ask, since large ones gain nothing.
  if (file->end == end_when_wanted) m_worker.wake();
  return (Worker::Clock::now() - start) * kRestPerWork;
}

void ZeroWriter::report(const PaddedFile &file, int error) {
  if (error == ENOSPC) pauses_for_space++;
  if (error == m_reported_error) return;
  m_reported_error = error;
  sql_print_warning("binlog_preallocate: commits append to '%s' for now, because %s",
                    file.name.c_str(),
                    error == ENOSPC   ? "the disk is nearly full"
                    : error == EINVAL ? "the kernel is older than Linux 5.14"
                                      : strerror(error));
}

}  // namespace binlog
}  // namespace outrider
