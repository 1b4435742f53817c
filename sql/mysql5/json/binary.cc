// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "my_decimal.h"
#include "my_time.h"
#include "compat56.h"

#include "binary.h"

#include <cmath>

namespace outrider {
namespace mysql5 {

namespace {

enum Type {
  kSmallObject,
  kLargeObject,
  kSmallArray,
  kLargeArray,
  kLiteral,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kDouble,
  kString,
  kOpaque = 15
};

/** MySQL's own limit. */
const int kMaxDepth = 100;

class Printer {
 public:
  Printer(std::string &text, size_t input_size) : m_text(text), m_unread(input_size) {}

  void value(uint64_t type, Bytes data, int depth) {
    switch (type) {
      case kSmallObject:
      case kLargeObject:
      case kSmallArray:
      case kLargeArray:
        return container(type <= kLargeObject, type & 1 ? 4 : 2, data, depth + 1);
      case kLiteral:
        return literal(data.number(0, 1));
      case kInt16:
        return integer(int16_t(data.number(0, 2)));
      case kUint16:
        return integer(data.number(0, 2));
      case kInt32:
        return integer(int32_t(data.number(0, 4)));
      case kUint32:
        return integer(data.number(0, 4));
      case kInt64:
        return integer(int64_t(data.number(0, 8)));
      case kUint64:
        return integer(data.number(0, 8));
      case kDouble:
        return real(data.part(0, 8));
      case kString:
        return string(with_length(data));
      case kOpaque:
        return opaque(data.number(0, 1), with_length(data.from(1)));
      default:
        throw Damaged();
    }
  }

 private:
  /** No byte is used twice, so offsets that share a part cannot multiply the text. */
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

  void container(bool is_object, size_t width, Bytes data, int depth) {
    if (depth > kMaxDepth) throw Damaged();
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

    m_text += is_object ? '{' : '[';
    for (size_t i = 0; i < count; i++) {
      if (i) m_text += ", ";
      if (is_object) {
        const size_t offset = take_offset(keys);
        string(data.part(offset, keys.take_number(2)));
        m_text += ": ";
      }
      const uint64_t type = values.take_number(1);
      const bool is_inline = type >= kLiteral && type <= (width == 4 ? kUint32 : kUint16);
      value(type, is_inline ? values.take(width) : data.from(take_offset(values)), depth);
    }
    m_text += is_object ? '}' : ']';
  }

  void literal(uint64_t which) {
    static const char *const kNames[] = {"null", "true", "false"};
    if (which >= array_elements(kNames)) throw Damaged();
    m_text += kNames[which];
  }

  template <typename Integer>
  void integer(Integer number) {
    m_text += std::to_string(number);
  }

  void real(Bytes data) {
    double number;
    float8get(number, data.data());
    if (!std::isfinite(number)) throw Damaged();
    if (number == 0 && std::signbit(number)) m_text += '-';
    char digits[MY_GCVT_MAX_FIELD_WIDTH + 1];
    m_text.append(digits, my_gcvt(number, MY_GCVT_ARG_DOUBLE, MY_GCVT_MAX_FIELD_WIDTH,
                                  digits, nullptr));
  }

  void string(Bytes data) {
    consume(data.size());
    if (Well_formed_prefix(&my_charset_utf8mb4_bin, data.data(), data.size()).length() !=
        data.size())
      throw Damaged();
    static const char kSpecial[] = "\"\\\b\f\n\r\t", kEscaped[] = "\"\\bfnrt";
    m_text += '"';
    for (const char *c = data.data(), *end = c + data.size(); c != end; c++) {
      if (uchar(*c) >= ' ' && *c != '"' && *c != '\\') {
        m_text += *c;
      } else if (const char *special = *c ? strchr(kSpecial, *c) : nullptr) {
        m_text += {'\\', kEscaped[special - kSpecial]};
      } else {
        m_text += {'\\', 'u', '0', '0', _dig_vec_lower[*c >> 4], _dig_vec_lower[*c & 15]};
      }
    }
    m_text += '"';
  }

  void opaque(uint64_t column_type, Bytes data) {
    consume(data.size());
    switch (column_type) {
      case MYSQL_TYPE_NEWDECIMAL:
        return decimal(int(data.number(0, 1)), int(data.number(1, 1)), data.from(2));
      case MYSQL_TYPE_DATE:
      case MYSQL_TYPE_TIME:
      case MYSQL_TYPE_DATETIME:
      case MYSQL_TYPE_TIMESTAMP:
        return temporal(column_type, longlong(data.number(0, 8)));
      default:
        return base64(column_type, data);
    }
  }

  void decimal(int precision, int scale, Bytes data) {
    const int groups = (precision - scale + 8) / 9 + (scale + 8) / 9;
    if (!precision || scale > precision || groups > DECIMAL_BUFF_LENGTH ||
        size_t(decimal_bin_size(precision, scale)) != data.size())
      throw Damaged();
    my_decimal number;
    char digits[DECIMAL_MAX_STR_LENGTH + 1];
    int length = sizeof digits;
    if (bin2decimal(reinterpret_cast<const uchar *>(data.data()), &number, precision,
                    scale) ||
        decimal2string(&number, digits, &length, 0, 0, 0))
      throw Damaged();
    m_text.append(digits, length);
  }

  void temporal(uint64_t column_type, longlong packed) {
    if (packed == LONGLONG_MIN) throw Damaged();
    MYSQL_TIME time;
    if (column_type == MYSQL_TYPE_TIME)
      TIME_from_longlong_time_packed(&time, packed);
    else
      TIME_from_longlong_datetime_packed(&time, packed);
    if (time.year > 9999 || time.second_part > TIME_MAX_SECOND_PART) throw Damaged();
    if (column_type == MYSQL_TYPE_DATE) time.time_type = MYSQL_TIMESTAMP_DATE;
    char digits[MAX_DATE_STRING_REP_LENGTH];
    m_text += '"';
    m_text.append(digits, my_TIME_to_str(&time, digits, TIME_SECOND_PART_DIGITS));
    m_text += '"';
  }

  void base64(uint64_t column_type, Bytes data) {
    if (data.size() > size_t(my_base64_encode_max_arg_length())) throw Damaged();
    std::string encoded(my_base64_needed_encoded_length(int(data.size())) + 1, '\0');
    my_base64_encode(data.data(), data.size(), &encoded[0]);
    m_text += "\"base64:type" + std::to_string(column_type) + ':';
    for (const char *c = encoded.c_str(); *c; c++)
      if (*c == '\n')
        m_text += "\\n";
      else
        m_text += *c;
    m_text += '"';
  }

  std::string &m_text;
  size_t m_unread;
};

}  // namespace

bool json_to_text(Bytes binary, std::string *text) {
  // What a NOT NULL column holds when it was given nothing.
  *text = binary.size() ? "" : "null";
  try {
    if (binary.size())
      Printer(*text, binary.size()).value(binary.number(0, 1), binary.from(1), 0);
    return true;
  } catch (const Damaged &) {
    return false;
  }
}

}  // namespace mysql5
}  // namespace outrider
