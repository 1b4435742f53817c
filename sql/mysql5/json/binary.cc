// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_sys.h>
#include <mysql_com.h>
#include <decimal.h>
#include <my_time.h>
#include "compat56.h"

#include "binary.h"

#include <cmath>

namespace outrider {
namespace json {

namespace {

using mysql5::Bytes;
using mysql5::Damaged;

class Decoder {
 public:
  explicit Decoder(size_t input_size) : m_unread(input_size) {}

  Value value(uint64_t type, Bytes data, size_t depth) {
    if (depth >= kMaxDepth) throw Damaged();
    switch (type) {
      case kSmallObject:
      case kLargeObject:
      case kSmallArray:
      case kLargeArray:
        return container(type <= kLargeObject, type & 1 ? 4 : 2, data, depth + 1);
      case kLiteral:
        return literal(data.number(0, 1));
      case kInt16:
        return Value::of_integer(Kind::kSigned, int16_t(data.number(0, 2)));
      case kUint16:
        return Value::of_integer(Kind::kUnsigned, int64_t(data.number(0, 2)));
      case kInt32:
        return Value::of_integer(Kind::kSigned, int32_t(data.number(0, 4)));
      case kUint32:
        return Value::of_integer(Kind::kUnsigned, int64_t(data.number(0, 4)));
      case kInt64:
        return Value::of_integer(Kind::kSigned, int64_t(data.number(0, 8)));
      case kUint64:
        return Value::of_integer(Kind::kUnsigned, int64_t(data.number(0, 8)));
      case kDouble:
        return real(data.part(0, 8));
      case kString:
        return {Kind::kString, string(with_length(data))};
      case kOpaque:
        return opaque(data.number(0, 1), with_length(data.from(1)));
      default:
        throw Damaged();
    }
  }

 private:
  /** No byte is used twice, so offsets that share a part cannot multiply the value. */
  void consume(size_t bytes) {
    if (bytes > m_unread) throw Damaged();
    m_unread -= bytes;
  }

  /** The length has 7 bits a byte, lowest first. */
  static Bytes with_length(Bytes data) {
    uint64_t length = 0;
    for (int shift = 0; shift < 35; shift += 7) {
      const uint64_t byte = data.take_number(1);
      length |= (byte & 127) << shift;
      if (byte < 128) return data.part(0, length);
    }
    throw Damaged();
  }

  Value container(bool is_object, size_t width, Bytes data, size_t depth) {
    const size_t count = data.number(0, width);
    data = data.part(0, data.number(width, width));
    Bytes tables = data.from(2 * width);
    Bytes keys = tables.take(is_object ? count * (width + 2) : 0);
    Bytes values = tables.take(count * (width + 1));
    const size_t header_size = data.size() - tables.size();
    consume(header_size);
    const auto take_offset = [&](Bytes &table) {
      const size_t offset = table.take_number(width);
      if (offset < header_size) throw Damaged();
      return offset;
    };

    Value result(is_object ? Kind::kObject : Kind::kArray);
    result.items.reserve(count);
    for (size_t i = 0; i < count; i++) {
      const uint64_t type = values.take_number(1);
      const bool is_inline = type >= kLiteral && type <= (width == 4 ? kUint32 : kUint16);
      result.items.push_back(value(
          type, is_inline ? values.take(width) : data.from(take_offset(values)), depth));
      if (!is_object) continue;
      const size_t offset = take_offset(keys);
      result.items.back().name = string(data.part(offset, keys.take_number(2)));
    }
    return result;
  }

  static Value literal(uint64_t which) {
    if (which > 2) throw Damaged();
    return which ? Value::of_integer(Kind::kBoolean, which == 1) : Value();
  }

  static Value real(Bytes data) {
    double number;
    float8get(number, data.data());
    if (!std::isfinite(number)) throw Damaged();
    return Value::of_double(number);
  }

  std::string string(Bytes data) {
    consume(data.size());
    MY_STRCOPY_STATUS status;
    my_ci_well_formed_char_length(&my_charset_utf8mb4_bin, data.data(),
                                  data.data() + data.size(), data.size(), &status);
    if (status.m_well_formed_error_pos) throw Damaged();
    return data.text();
  }

  Value opaque(uint64_t column_type, Bytes data) {
    consume(data.size());
    switch (column_type) {
      case MYSQL_TYPE_NEWDECIMAL:
        return decimal(int(data.number(0, 1)), int(data.number(1, 1)), data.from(2));
      case MYSQL_TYPE_DATE:
        return temporal(Kind::kDate, data);
      case MYSQL_TYPE_TIME:
        return temporal(Kind::kTime, data);
      case MYSQL_TYPE_DATETIME:
        return temporal(Kind::kDatetime, data);
      case MYSQL_TYPE_TIMESTAMP:
        return temporal(Kind::kTimestamp, data);
      default:
        return Value::of_bytes(unsigned(column_type), data.text());
    }
  }

  static Value decimal(int precision, int scale, Bytes data) {
    // Each has nine digits.
    constexpr int kMostGroups = 9;
    const int groups = (precision - scale + 8) / 9 + (scale + 8) / 9;
    if (!precision || scale > precision || groups > kMostGroups ||
        size_t(decimal_bin_size(precision, scale)) != data.size())
      throw Damaged();
    decimal_digit_t buffer[kMostGroups];
    decimal_t number = {0, 0, kMostGroups, false, buffer};
    char digits[size_t{9} * kMostGroups + sizeof "-0."];
    int length = sizeof digits;
    if (bin2decimal(reinterpret_cast<const uchar *>(data.data()), &number, precision,
                    scale) ||
        decimal2string(&number, digits, &length, 0, 0, 0))
      throw Damaged();
    return {Kind::kDecimal, std::string(digits, length)};
  }

  static Value temporal(Kind kind, Bytes data) {
    const auto packed = longlong(data.number(0, 8));
    if (packed == LONGLONG_MIN) throw Damaged();
    MYSQL_TIME time;
    if (kind == Kind::kTime)
      TIME_from_longlong_time_packed(&time, packed);
    else
      TIME_from_longlong_datetime_packed(&time, packed);
    if (time.year > 9999 || time.second_part > TIME_MAX_SECOND_PART) throw Damaged();
    if (kind == Kind::kDate) time.time_type = MYSQL_TIMESTAMP_DATE;
    return Value::of_time(kind, time);
  }

  size_t m_unread;
};

}  // namespace

Value decode(Bytes binary) {
  // What a NOT NULL column holds when it was given nothing.
  if (!binary.size()) return Value();
  return Decoder(binary.size()).value(binary.number(0, 1), binary.from(1), 0);
}

}  // namespace json
}  // namespace outrider
