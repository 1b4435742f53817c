// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "log_event.h"

#include "log_search.h"

#include <algorithm>
#include <memory>

#include "binlog/log_files.h"

namespace outrider {
namespace ddl {

namespace {

uint32_t number_of(const char *log) {
  const char *dot = strrchr(log, '.');
  return dot ? uint32_t(strtoul(dot + 1, nullptr, 10)) : 0;
}

bool file_has_event(const std::string &name, uint64_t offset,
                    const std::function<bool(Log_event &)> &matches) {
  IO_CACHE log;
  const char *message;
  const File file = open_binlog(&log, name.c_str(), &message);
  if (file < 0) {
    sql_print_warning("DDL_LOG: Cannot search '%s': %s", name.c_str(), message);
    return false;
  }
  using Format = Format_description_log_event;
  std::unique_ptr<Format> format(new Format(BINLOG_VERSION));
  // Otherwise a large row of another session would end the search.
  current_thd->variables.max_allowed_packet = ulong{1} << 30;
  bool found = false;
  while (!found) {
    int error;
    std::unique_ptr<Log_event> event(
        Log_event::read_log_event(&log, &error, format.get(), true));
    if (!event) break;
    if (event->get_type_code() == FORMAT_DESCRIPTION_EVENT) {
      format.reset(static_cast<Format *>(event.release()));
    } else if (event->get_type_code() == START_ENCRYPTION_EVENT) {
      if (format->start_decryption(static_cast<Start_encryption_log_event *>(&*event)))
        break;
    } else if (my_b_tell(&log) <= offset) {
      my_b_seek(&log, offset);
    } else {
      found = matches(*event);
    }
  }
  end_io_cache(&log);
  mysql_file_close(file, MYF(MY_WME));
  return found;
}

}  // namespace

LogPlace end_of_log() {
  if (!mysql_bin_log.is_open()) return {0, 0};
  LOG_INFO end;
  mysql_bin_log.get_current_log(&end);
  return {number_of(end.log_file_name), end.pos};
}

bool has_event(LogPlace start, const std::function<bool(Log_event &)> &matches) {
  if (!start.number || !mysql_bin_log.is_open()) return false;
  std::vector<std::string> logs = binlog::listed_logs();
  if (!logs.empty()) logs.pop_back();
  const auto is_first = [&start](const std::string &name) {
    return number_of(name.c_str()) == start.number;
  };
  // If that file was purged or reset, all that are left came later.
  auto log = std::find_if(logs.begin(), logs.end(), is_first);
  if (log == logs.end()) log = logs.begin();
  return std::any_of(log, logs.end(), [&](const std::string &name) {
    return file_has_event(name, is_first(name) ? start.offset : 0, matches);
  });
}

bool has_xid(LogPlace start, uint64_t xid) {
  return has_event(start, [xid](Log_event &event) {
    if (event.get_type_code() == XID_EVENT)
      return static_cast<Xid_log_event &>(event).xid == xid;
    return LOG_EVENT_IS_QUERY(event.get_type_code()) &&
           static_cast<Query_log_event &>(event).xid == xid;
  });
}

}  // namespace ddl
}  // namespace outrider
