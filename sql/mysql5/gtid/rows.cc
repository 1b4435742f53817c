// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "rows.h"

#include "mysql5/json/column.h"
#include "mysql5/json/encode.h"
#include "mysql5/json/json_field.h"
#include "mysql5/json/parse.h"
#include "mysql5/json/refusal.h"
#include "mysql5/json/type.h"

namespace outrider {
namespace gtid {

namespace {

constexpr uint kLengthBytes = json::JsonField::kLengthBytes;

/** Text that is no JSON can only have come in behind the type's back. It is kept whole.
 */
json::Value value_in(const char *text, size_t length) {
  try {
    return json::parse_stored(text, text + length);
  } catch (const json::BadText &) {
  } catch (const json::Refusal &) {
  }
  return json::Value::of_bytes(MYSQL_TYPE_BLOB, std::string(text, length));
}

}  // namespace

bool is_json(const Field &column) { return column.type_handler() == json::type; }

Binlog_type_info logged_type(const Field &column) {
  if (!logs_binary_json(column)) return column.binlog_type_info();
  return {uchar(mysql5::kJsonColumnType), kLengthBytes, 1};
}

uchar *pack_json(uchar *to, const Field &column, const uchar *from) {
  const auto &blob = static_cast<const Field_blob &>(column);
  const size_t length = blob.get_length(from);
  // Nothing is what a NOT NULL column holds when it was given no value, in MySQL too.
  const std::string binary =
      length ? json::encode(
                   value_in(reinterpret_cast<const char *>(blob.get_ptr(from)), length))
             : "";
  if (binary.size() > most_json_bytes(length)) abort();
  int4store(to, binary.size());
  return std::copy(binary.begin(), binary.end(), to + kLengthBytes);
}

}  // namespace gtid
}  // namespace outrider
