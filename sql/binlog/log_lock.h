// SPDX-License-Identifier: GPL-2.0-only
/* For log.cc alone, as its last include. There, whoever takes the binary log's LOCK_log
also waits for a leader that is away; see writer.h. That holds for a use of the mutex
which a later upstream release adds, too. */
#pragma once

#include "log.h"
#include "writer.h"

namespace outrider {
namespace binlog {

/** The exception, for a thread that only asks where the log ends. */
inline void lock_to_read(mysql_mutex_t *mutex) { mysql_mutex_lock(mutex); }

/** The same for a scope. */
class LockToRead {
 public:
  explicit LockToRead(mysql_mutex_t *mutex) : m_mutex(mutex) { lock_to_read(mutex); }
  LockToRead(const LockToRead &) = delete;
  LockToRead &operator=(const LockToRead &) = delete;
  ~LockToRead() { mysql_mutex_unlock(m_mutex); }

 private:
  mysql_mutex_t *const m_mutex;
};

/** @param place  the caller's file and line, in the builds that record them */
template <class... Place>
inline int lock_to_write(mysql_mutex_t *mutex, Place... place) {
  const int result = inline_mysql_mutex_lock(mutex, place...);
  if (mutex == mysql_bin_log.get_log_lock()) wait_for_leader();
  return result;
}

}  // namespace binlog
}  // namespace outrider

#define inline_mysql_mutex_lock outrider::binlog::lock_to_write
