// SPDX-License-Identifier: GPL-2.0-only
/* Stock holds the log's mutex while SHOW BINLOG EVENTS waits for its client, and so no
commit ends until the client has read. 5.7 does not. Include it after upstream's headers.
*/
#pragma once

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

/** The events that are written from now on are not shown. */
inline void stop_at_present_end(IO_CACHE *reader, mysql_mutex_t *log_mutex) {
  mysql_mutex_assert_owner(log_mutex);
  MY_STAT status;
  if (is_57() && !my_fstat(reader->file, &status, MYF(0)))
    set_if_smaller(reader->end_of_file, my_off_t(status.st_size));
}

template <typename Send>
int without_mutex(mysql_mutex_t *log_mutex, Send send) {
  // A relay log's mutex is all that keeps its connection from being deleted.
  if (!is_57() || log_mutex != mysql_bin_log.get_log_lock()) return send();
  mysql_mutex_unlock(log_mutex);
  const int error = send();
  mysql_mutex_lock(log_mutex);
  return error;
}

}  // namespace mysql5
}  // namespace outrider
