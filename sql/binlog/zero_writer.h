// SPDX-License-Identifier: GPL-2.0-only
/* Keeps synced zeros ahead of the binary log's end, so that a commit's sync changes no
metadata and need not commit the file system's journal.

The zero writer never stores a byte. It lengthens the file with fallocate() and then only
marks the new pages dirty, so a commit that overtakes it needs no lock and loses nothing.
*/
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include "worker.h"

namespace outrider {
namespace binlog {

/** A log that is being written, and may have zeros after its end. */
class PaddedFile {
 public:
  /** @param file  not a duplicate of the log's descriptor: the kernel reports a failed
                   write once to each open file, and the commit must hear of it
  @param limit  where the log will be rotated */
  PaddedFile(int file, std::string name, uint64_t limit)
      : name(std::move(name)), m_file(file), m_limit(limit) {}
  ~PaddedFile();

  bool wants_zeros() const;
  bool has_room() const;
  /** Adds one piece of zeros. @return 0, or the error */
  int fill();
  /** Cuts the zeros off for good, without a sync. @return 0, or the error */
  int trim(uint64_t length);

  const std::string name;
  /** Where the events ended at the last commit's sync. */
  std::atomic<uint64_t> end{0};
  /** Up to here the zeros are on the disk. */
  std::atomic<uint64_t> ready_end{0};

 private:
  int lengthen(uint64_t offset);

  const int m_file;
  const uint64_t m_limit;
  /** Orders fallocate() and ftruncate(); held for nothing else. */
  std::mutex m_length_mutex;
  std::atomic<bool> m_trimmed{false};
};

class ZeroWriter {
 public:
  /** Returns at once. @return false if there is no thread to do it */
  bool request(const std::shared_ptr<PaddedFile> &file);
  void stop() { m_worker.stop(); }

  std::atomic<uint64_t> bytes_written{0};
  std::atomic<uint64_t> pauses_for_space{0};

 private:
  /** @return how long to rest afterwards */
  Worker::Clock::duration fill();
  void report(const PaddedFile &file, int error);

  std::mutex m_wanted_mutex;
  /** Weak, so that a purged log is not kept open. */
  std::weak_ptr<PaddedFile> m_wanted;
  uint64_t m_end_when_wanted = 0;
  int m_reported_error = 0;
  Worker m_worker{"binlog_filler", [this] { return fill(); }};
};

}  // namespace binlog
}  // namespace outrider
