// SPDX-License-Identifier: GPL-2.0-only
/* The settings that a logged statement carries, where MySQL and MariaDB code them
differently. Each is a byte for its code, and then a value. Includes no server header. */
#pragma once

#include <cstddef>
#include <cstdint>

namespace outrider {
namespace mysql5 {

/** MySQL's codes. */
enum StatusCode : uint8_t {
  kUpdatedDatabases = 12,
  kMicroseconds = 13,
  kExplicitTimestampDefaults = 16
};

inline bool is_mysqls(uint8_t code) {
  return code == kUpdatedDatabases || code == kMicroseconds ||
         code == kExplicitTimestampDefaults;
}

/** @return what follows the list, or null if it does not end before `end` */
inline const uint8_t *after_updated_databases(const uint8_t *value, const uint8_t *end) {
  const unsigned kMostListed = 16;
  if (value == end) return nullptr;
  unsigned names = *value++;
  if (names > kMostListed) return value;
  for (; names; names -= !*value++)
    if (value == end) return nullptr;
  return value;
}

/** Gives MariaDB's variables MySQL's codes, in place and with the same length. */
void recode_for_mysql(uint8_t *variables, size_t length);

}  // namespace mysql5
}  // namespace outrider
