// SPDX-License-Identifier: GPL-2.0-only
/* MySQL's GTIDs, and sets of them. This folder includes no server header, because
mariadb-binlog and the unit tests use it too. */
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "mysql5/bytes.h"

namespace outrider {
namespace gtid {

using mysql5::Bytes;
using mysql5::Damaged;

using Uuid = std::array<uint8_t, 16>;

/** Every function here that reads text or bytes throws Damaged if they are malformed. */
Uuid parse_uuid(const std::string &text);
Uuid take_uuid(Bytes *bytes);
std::string text_of(const Uuid &uuid);

struct Gtid {
  Uuid uuid;
  /** From 1. */
  int64_t number;

  static Gtid parse(const std::string &text);
  std::string text() const;

  bool operator==(const Gtid &other) const {
    return number == other.number && uuid == other.uuid;
  }
};

class Set {
 public:
  static Set parse(const std::string &text);
  /** The form that events and the protocol have. */
  static Set decode(Bytes bytes);

  /** @param separator  what stands between two UUIDs */
  std::string text(const char *separator = ",\n") const;
  std::string encode() const;

  bool empty() const { return m_ranges.empty(); }
  bool contains(const Gtid &gtid) const;
  bool contains(const Set &other) const { return (other - *this).empty(); }
  /** The part that has this UUID. */
  Set of(const Uuid &uuid) const;
  /** The lowest number of that UUID, from gtid's own on, which the set lacks. */
  Gtid first_missing(Gtid gtid) const;

  Set &operator+=(const Gtid &gtid);
  Set &operator-=(const Gtid &gtid);
  Set &operator+=(const Set &other);
  Set &operator-=(const Set &other);
  friend Set operator+(Set left, const Set &right) { return left += right; }
  friend Set operator-(Set left, const Set &right) { return left -= right; }

 private:
  /** From each first number to the one after the last. No two ranges touch. */
  using Ranges = std::map<int64_t, int64_t>;

  void add(const Uuid &uuid, int64_t first, int64_t end);
  void remove(const Uuid &uuid, int64_t first, int64_t end);

  /** No UUID is without a range. */
  std::map<Uuid, Ranges> m_ranges;
};

void append_number(uint64_t number, size_t width, std::string *bytes);

}  // namespace gtid
}  // namespace outrider
