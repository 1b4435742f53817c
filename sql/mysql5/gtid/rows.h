// SPDX-License-Identifier: GPL-2.0-only
/* Row events with gtid_mode=ON. They are of version 2, which MySQL 8.4 insists on, and
hold JSON in MySQL's binary form. Include it after upstream's headers. */
#pragma once

#include "log_event.h"
#include "mode.h"

namespace outrider {
namespace gtid {

inline Log_event_type rows_type(Log_event_type stock) {
  return is_on() ? Log_event_type(stock - WRITE_ROWS_EVENT_V1 + WRITE_ROWS_EVENT) : stock;
}

bool is_json(const Field &column);
inline bool logs_binary_json(const Field &column) { return is_on() && is_json(column); }

/** The most that a text of that length can take in the binary form. */
constexpr size_t most_json_bytes(size_t text) { return 8 * text + 32; }

Binlog_type_info logged_type(const Field &column);

/** As Field::pack(). */
uchar *pack_json(uchar *to, const Field &column, const uchar *from);

}  // namespace gtid
}  // namespace outrider
