// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "compat56.h"
#include "sql_time.h"

#include "encode.h"

#include "binary.h"

namespace outrider {
namespace json {

namespace {

struct Encoded {
  BinaryType type;
  std::string bytes;

  /** Whether it fits in a container's table of values. */
  bool is_inline(size_t width) const {
    return type >= kLiteral && type <= (width == 4 ? kUint32 : kUint16);
  }
};

std::string number(uint64_t value, size_t width) {
  std::string bytes;
  for (; width; width--, value >>= 8) bytes += char(value);
  return bytes;
}

std::string with_length(const std::string &bytes) {
  std::string length;
  size_t rest = bytes.size();
  for (; rest > 127; rest >>= 7) length += char(rest | 128);
  return length + char(rest) + bytes;
}

Encoded opaque(int64_t column_type, const std::string &bytes) {
  return {kOpaque, char(column_type) + with_length(bytes)};
}

Encoded decimal(const std::string &digits) {
  my_decimal parsed;
  str2my_decimal(0, digits.data(), digits.size(), &my_charset_latin1, &parsed);
  // Of 0.5 too, MySQL counts a digit before the point.
  const int scale = parsed.frac, precision = std::max(parsed.intg, 1) + scale;
  std::string bytes(decimal_bin_size(precision, scale), '\0');
  decimal2bin(&parsed, reinterpret_cast<uchar *>(&bytes[0]), precision, scale);
  return opaque(MYSQL_TYPE_NEWDECIMAL, std::string{char(precision), char(scale)} + bytes);
}

Encoded temporal(const Value &value) {
  const bool is_time = value.kind == Kind::kTime;
  MYSQL_TIME time;
  unpack_time(value.integer, &time,
              is_time ? MYSQL_TIMESTAMP_TIME : MYSQL_TIMESTAMP_DATETIME);
  return opaque(is_time                         ? MYSQL_TYPE_TIME
                : value.kind == Kind::kDate     ? MYSQL_TYPE_DATE
                : value.kind == Kind::kDatetime ? MYSQL_TYPE_DATETIME
                                                : MYSQL_TYPE_TIMESTAMP,
                number(is_time ? TIME_to_longlong_time_packed(&time)
                               : TIME_to_longlong_datetime_packed(&time),
                       8));
}

Encoded without_type(const Value &value);

std::string container(const Value &value, const std::vector<Encoded> &items,
                      size_t width) {
  const size_t entry = 1 + width + (value.is_object() ? width + 2 : 0);
  const size_t header_size = 2 * width + items.size() * entry;
  std::string tables, data;
  if (value.is_object())
    for (const Value &member : value.items) {
      tables += number(header_size + data.size(), width) + number(member.name.size(), 2);
      data += member.name;
    }
  for (size_t i = 0; i < items.size(); i++) {
    const Encoded &item = items[i];
    tables += char(item.type);
    if (item.type == kLiteral) {
      tables += number(uint8_t(item.bytes[0]), width);
    } else if (item.is_inline(width)) {
      tables += number(value.items[i].integer, width);
    } else {
      tables += number(header_size + data.size(), width);
      data += item.bytes;
    }
  }
  return number(items.size(), width) + number(header_size + data.size(), width) + tables +
         data;
}

Encoded container(const Value &value) {
  std::vector<Encoded> items;
  items.reserve(value.items.size());
  for (const Value &item : value.items) items.push_back(without_type(item));
  std::string small = container(value, items, 2);
  if (small.size() <= UINT16_MAX)
    return {value.is_object() ? kSmallObject : kSmallArray, std::move(small)};
  return {value.is_object() ? kLargeObject : kLargeArray, container(value, items, 4)};
}

Encoded without_type(const Value &value) {
  const int64_t whole = value.integer;
  switch (value.kind) {
    case Kind::kObject:
    case Kind::kArray:
      return container(value);
    case Kind::kNull:
      return {kLiteral, number(0, 1)};
    case Kind::kBoolean:
      return {kLiteral, number(whole ? 1 : 2, 1)};
    case Kind::kSigned:
      if (whole == int16_t(whole)) return {kInt16, number(whole, 2)};
      if (whole == int32_t(whole)) return {kInt32, number(whole, 4)};
      return {kInt64, number(whole, 8)};
    case Kind::kUnsigned:
      if (whole == uint16_t(whole)) return {kUint16, number(whole, 2)};
      if (whole == uint32_t(whole)) return {kUint32, number(whole, 4)};
      return {kUint64, number(whole, 8)};
    case Kind::kDouble: {
      std::string bytes(8, '\0');
      float8store(&bytes[0], value.real);
      return {kDouble, bytes};
    }
    case Kind::kString:
      return {kString, with_length(value.text)};
    case Kind::kOpaque:
      return opaque(whole, value.text);
    case Kind::kDecimal:
      return decimal(value.text);
    default:
      return temporal(value);
  }
}

}  // namespace

std::string encode(const Value &value) {
  const Encoded encoded = without_type(value);
  return char(encoded.type) + encoded.bytes;
}

}  // namespace json
}  // namespace outrider
