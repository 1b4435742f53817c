// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_time.h>

#include "binlog_text.h"

#include "mysql5/gtid/format/events.h"
#include "mysql5/json/binary.h"
#include "mysql5/json/print.h"
#include "mysql5/json/refusal.h"

// The JSON code gets these two from the server. Printing uses neither result.
longlong pack_time(const MYSQL_TIME *) { return 0; }
outrider::json::Refusal outrider::json::too_deep() { return reported(); }

namespace outrider {
namespace gtid {
namespace tool {

char skips_gtids;

namespace {

Gtid next;
bool is_set;

std::string statement(const std::string &value, const char *delimiter) {
  return "/*!50700 SET @@SESSION.GTID_NEXT= '" + value + "'*/" + delimiter + '\n';
}

}  // namespace

void see_event(const uint8_t *event, size_t length) try {
  if (length < binlog::kHeaderBytes) return;
  const Event seen = {event, length};
  if (seen.type() == binlog::kGtid) return;
  next = {};
  if (seen.type() == binlog::kMysqlGtid && !skips_gtids) next = gtid_in(seen);
} catch (const Damaged &) {
  fputs("WARNING: A GTID event is malformed, so its transaction gets no GTID\n", stderr);
}

std::string set_next(const char *delimiter) {
  if (!next.number) return reset_next(delimiter);
  is_set = true;
  return statement(next.text(), delimiter);
}

std::string reset_next(const char *delimiter) {
  if (!is_set) return "";
  is_set = false;
  return statement("AUTOMATIC", delimiter);
}

std::string json_text(const uint8_t *packed) {
  const Bytes binary(reinterpret_cast<const char *>(packed) + 4, uint4korr(packed));
  try {
    return json::text_of(json::decode(binary));
  } catch (const Damaged &) {
    return binary.text();
  }
}

}  // namespace tool
}  // namespace gtid
}  // namespace outrider
