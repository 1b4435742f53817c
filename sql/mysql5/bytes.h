// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

namespace outrider {
namespace mysql5 {

struct Damaged {};

/** A view of untrusted bytes. Reading past its end throws Damaged. */
class Bytes {
 public:
  Bytes(const char *data, size_t size) : m_data(data), m_size(size) {}
  explicit Bytes(const std::string &text) : Bytes(text.data(), text.size()) {}

  const char *data() const { return m_data; }
  size_t size() const { return m_size; }
  std::string text() const { return std::string(m_data, m_size); }

  Bytes from(size_t offset) const {
    if (offset > m_size) throw Damaged();
    return Bytes(m_data + offset, m_size - offset);
  }

  Bytes part(size_t offset, size_t size) const {
    if (size > from(offset).m_size) throw Damaged();
    return Bytes(m_data + offset, size);
  }

  /** A little-endian number. */
  uint64_t number(size_t offset, size_t width) const {
    const Bytes digits = part(offset, width);
    uint64_t value = 0;
    while (width--) value = value << 8 | uint8_t(digits.m_data[width]);
    return value;
  }

  Bytes take(size_t size) {
    const Bytes taken = part(0, size);
    *this = from(size);
    return taken;
  }

  uint64_t take_number(size_t width) { return take(width).number(0, width); }

  /** Also passes the terminator. */
  std::string take_until(char terminator) {
    const void *end = m_size ? memchr(m_data, terminator, m_size) : nullptr;
    if (!end) throw Damaged();
    const Bytes taken = take(static_cast<const char *>(end) - m_data);
    take(1);
    return taken.text();
  }

 private:
  const char *m_data;
  size_t m_size;
};

}  // namespace mysql5
}  // namespace outrider
