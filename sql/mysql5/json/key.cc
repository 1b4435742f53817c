// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "mysql_com.h"

#include "key.h"

#include "print.h"

namespace outrider {
namespace json {

namespace {

enum Rank : char {
  kEndOfArray,
  kNull,
  kNegative,
  kZero,
  kPositive,
  kString,
  kObject,
  kArray,
  kBoolean,
  kDate,
  kTime,
  kDatetime,
  kOpaque
};

void append_number(uint64_t number, int bytes, std::string *key) {
  while (bytes--) *key += char(number >> (8 * bytes));
}

void append_bytes(const std::string &bytes, std::string *key) {
  for (const char byte : bytes) {
    *key += byte;
    if (!byte) *key += '\1';
  }
  key->append(2, '\0');
}

/** The exponent, and then the significant digits. */
void append_printed_number(const std::string &printed, std::string *key) {
  constexpr long kExponentBias = 0x8000;
  const size_t mark = std::min(printed.find('e'), printed.size());
  long exponent = mark == printed.size() ? 0 : strtol(&printed[mark + 1], nullptr, 10);
  std::string digits;
  bool is_fraction = false;
  for (size_t i = 0; i < mark; i++) {
    const char c = printed[i];
    is_fraction |= c == '.';
    if (c < '0') continue;
    if (!is_fraction) exponent++;
    if (c == '0' && digits.empty())
      exponent--;
    else
      digits += c;
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  const bool is_negative = printed[0] == '-';
  key->push_back(digits.empty() ? kZero : is_negative ? kNegative : kPositive);
  if (digits.empty()) return;
  const size_t start = key->size();
  append_number(uint64_t(kExponentBias + exponent), 2, key);
  key->append(digits.c_str(), digits.size() + 1);
  for (size_t i = start; is_negative && i < key->size(); i++)
    (*key)[i] = char(~(*key)[i]);
}

void append_time(Rank rank, const Value &time, std::string *key) {
  key->push_back(rank);
  append_number(uint64_t(time.integer) ^ (uint64_t{1} << 63), 8, key);
}

void append_key(const Value &value, std::string *key) {
  switch (value.kind) {
    case Kind::kNull:
      key->push_back(kNull);
      break;
    case Kind::kSigned:
    case Kind::kUnsigned:
    case Kind::kDouble:
    case Kind::kDecimal:
      return append_printed_number(text_of(value), key);
    case Kind::kString:
      key->push_back(kString);
      return append_bytes(value.text, key);
    case Kind::kObject:
      key->push_back(kObject);
      append_number(value.items.size(), 4, key);
      for (const Value &member : value.items) {
        append_bytes(member.name, key);
        append_key(member, key);
      }
      break;
    case Kind::kArray:
      key->push_back(kArray);
      for (const Value &element : value.items) append_key(element, key);
      key->push_back(kEndOfArray);
      break;
    case Kind::kBoolean:
      *key += {kBoolean, char(value.integer)};
      break;
    case Kind::kDate:
      return append_time(kDate, value, key);
    case Kind::kTime:
      return append_time(kTime, value, key);
    case Kind::kDatetime:
    case Kind::kTimestamp:
      return append_time(kDatetime, value, key);
    case Kind::kOpaque:
      *key += {kOpaque, char(value.integer)};
      return append_bytes(value.text, key);
  }
}

}  // namespace

std::string comparison_key(const Value &value) {
  std::string key;
  append_key(value, &key);
  return key;
}

std::string sort_key(const Value &value) {
  std::string key;
  if (value.is_array()) {
    key.push_back(kArray);
    append_number(value.items.size(), 4, &key);
  }
  append_key(value, &key);
  return key;
}

}  // namespace json
}  // namespace outrider
