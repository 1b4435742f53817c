// SPDX-License-Identifier: GPL-2.0-only
/* Lets recovery ask whether a statement reached the binary log. Stock looks only from
the last binlog checkpoint on, which does not wait for DDL. */
#pragma once

#include <cstdint>
#include <functional>

class Log_event;

namespace outrider {
namespace ddl {

struct LogPlace {
  /** Of the file. 0 stands for no place. */
  uint32_t number;
  uint64_t offset;
};

/** Takes LOCK_log. */
LogPlace end_of_log();

/** Searches from a place to the end of the logs that earlier runs wrote. */
bool has_event(LogPlace start, const std::function<bool(Log_event &)> &matches);

/** Whether a statement or a transaction with this id was logged. */
bool has_xid(LogPlace start, uint64_t xid);

}  // namespace ddl
}  // namespace outrider
