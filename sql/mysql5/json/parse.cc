// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "m_string.h"

#include "parse.h"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <cmath>

#include "print.h"
#include "refusal.h"

namespace outrider {
namespace json {

namespace {

constexpr size_t kMostDecimalDigits = 65;

Value whole_number(uint64_t number) {
  return Value::of_integer(number > UINT32_MAX ? Kind::kUnsigned : Kind::kSigned,
                           int64_t(number));
}

Value stored_number(const char *digits, size_t length) {
  char *end = const_cast<char *>(digits) + length;
  const auto has = [=](char wanted) { return memchr(digits, wanted, length); };
  const bool has_exponent = has('e') || has('E');
  int error;
  if (!has_exponent && !has('.')) {
    const longlong number = my_strtoll10(digits, &end, &error);
    if (error <= 0 && *digits != '-') return whole_number(uint64_t(number));
    if (error <= 0 && number) return Value::of_integer(Kind::kSigned, number);
    end = const_cast<char *>(digits) + length;
  }
  Value real = Value::of_double(my_strtod(digits, &end, &error));
  if (has_exponent || length > kMostDecimalDigits + 2) return real;
  // So few digits always come back from a double.
  if (length <= DBL_DIG && digits[length - 1] != '0') return real;
  Value decimal(Kind::kDecimal, std::string(digits, length));
  return text_of(real) == decimal.text ? real : decimal;
}

/** Finished values wait on one stack, so that each container is allocated once. */
class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  explicit Builder(bool is_stored) : m_is_stored(is_stored) {}

  bool Null() { return add(Value()); }
  bool Bool(bool truth) { return add(Value::of_integer(Kind::kBoolean, truth)); }
  bool Int(int number) { return Int64(number); }
  bool Int64(int64_t number) { return add(Value::of_integer(Kind::kSigned, number)); }
  bool Uint(unsigned number) { return Uint64(number); }
  bool Uint64(uint64_t number) { return add(whole_number(number)); }
  bool Double(double number) { return add_number(Value::of_double(number)); }
  bool RawNumber(const char *digits, size_t length, bool) {
    return add_number(stored_number(digits, length));
  }
  bool String(const char *text, size_t length, bool) {
    Value &string = start(Kind::kString);
    string.text.assign(text, length);
    string.is_stored = m_is_stored;
    return true;
  }
  bool Key(const char *text, size_t length, bool) {
    m_stack.emplace_back();
    m_stack.back().name.assign(text, length);
    m_is_named = true;
    return true;
  }
  bool StartObject() { return open(Kind::kObject); }
  bool StartArray() { return open(Kind::kArray); }
  bool EndObject(size_t count) {
    EndArray(count);
    m_stack.back().sort_members();
    return true;
  }
  bool EndArray(size_t count) {
    const auto first = m_stack.end() - ptrdiff_t(count);
    first[-1].items.assign(std::make_move_iterator(first),
                           std::make_move_iterator(m_stack.end()));
    m_stack.erase(first, m_stack.end());
    m_depth--;
    return true;
  }

  Value take() { return std::move(m_stack.empty() ? m_lone_scalar : m_stack.back()); }

 private:
  Value &start(Kind kind) {
    if (m_depth >= kMaxDepth) throw too_deep();
    if (!m_depth && kind != Kind::kObject && kind != Kind::kArray) {
      m_lone_scalar.kind = kind;
      return m_lone_scalar;
    }
    if (!m_is_named) m_stack.emplace_back();
    m_is_named = false;
    m_stack.back().kind = kind;
    return m_stack.back();
  }
  bool add(Value &&scalar) {
    Value &added = start(scalar.kind);
    memcpy(&added.integer, &scalar.integer, sizeof added.integer);
    if (!scalar.text.empty()) added.text.swap(scalar.text);
    return true;
  }
  bool add_number(Value &&number) {
    return (number.kind != Kind::kDouble || std::isfinite(number.real)) &&
           add(std::move(number));
  }
  bool open(Kind kind) {
    start(kind);
    m_depth++;
    return true;
  }

  const bool m_is_stored;
  std::vector<Value> m_stack;
  /** Most extracted values are scalars, and need no stack. */
  Value m_lone_scalar;
  size_t m_depth = 0;
  bool m_is_named = false;
};

template <unsigned kFlags>
Value read(const char *text, const char *end, bool is_stored) {
  rapidjson::MemoryStream stream(text, size_t(end - text));
  Builder builder(is_stored);
  // The reader copies each string and number, and a short one then needs no heap.
  using Memory = rapidjson::MemoryPoolAllocator<>;
  alignas(void *) char first_chunk[512];
  Memory memory(first_chunk, sizeof first_chunk);
  rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, Memory> reader(&memory);
  const rapidjson::ParseResult result = reader.Parse<kFlags>(stream, builder);
  if (result) return builder.take();
  // The builder declines only an infinite number.
  const bool is_declined = result.Code() == rapidjson::kParseErrorTermination;
  throw BadText{rapidjson::GetParseError_En(
                    is_declined ? rapidjson::kParseErrorNumberTooBig : result.Code()),
                result.Offset()};
}

}  // namespace

Value parse(const char *text, const char *end) {
  // As in 5.7, a double of more than 15 digits may come out one step off.
  return read<rapidjson::kParseNoFlags>(text, end, false);
}

Value parse_stored(const char *text, const char *end) {
  return read<rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseStopWhenDoneFlag>(
      text, end, true);
}

}  // namespace json
}  // namespace outrider
