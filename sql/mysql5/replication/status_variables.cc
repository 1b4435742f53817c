// SPDX-License-Identifier: GPL-2.0-only
#include "status_variables.h"

namespace outrider {
namespace mysql5 {

namespace {

enum : uint8_t {
  kFlags = 0,
  kSqlMode = 1,
  kAutoIncrement = 3,
  kCharacterSets = 4,
  kTimeZone = 5,
  kCatalog = 6,
  kLocale = 7,
  kDatabaseCharacterSet = 8,
  kUpdatedTables = 9,
  kInvoker = 11,
  kOurMicroseconds = 128,
  kXid = 129,
  kUnknownToAll = 254
};

/** Of the four bytes of flags, those that mean the same to MySQL. */
const uint8_t kSharedFlags[] = {0, 0x40, 0x08, 0x0c};
const size_t kExplicitDefaultsByte = 3, kSharedModeBytes = 4;

/** @return more than `room` for a value that is cut short, or that we need not pass */
size_t value_length(uint8_t code, const uint8_t *value, size_t room) {
  switch (code) {
    case kLocale:
    case kDatabaseCharacterSet:
      return 2;
    case kOurMicroseconds:
      return 3;
    case kFlags:
    case kAutoIncrement:
      return 4;
    case kCharacterSets:
      return 6;
    case kSqlMode:
    case kUpdatedTables:
    case kXid:
      return 8;
    case kTimeZone:
    case kCatalog:
      return room ? 1 + value[0] : 1;
    case kInvoker:
      return room && value[0] + size_t{1} < room ? 2 + value[0] + value[1 + value[0]]
                                                 : room + 1;
    default:
      return room + 1;
  }
}

}  // namespace

void recode_for_mysql(uint8_t *variables, size_t length) {
  uint8_t has_explicit_defaults = 0;
  for (uint8_t *code = variables, *end = variables + length; code < end;) {
    uint8_t *value = code + 1;
    const size_t room = end - value, size = value_length(*code, value, room);
    if (size > room) return;
    if (*code == kFlags) {
      has_explicit_defaults = value[kExplicitDefaultsByte] & 1;
      for (size_t i = 0; i < size; i++) value[i] &= kSharedFlags[i];
    } else if (*code == kSqlMode) {
      for (size_t i = kSharedModeBytes; i < size; i++) value[i] = 0;
    } else if (*code == kOurMicroseconds) {
      *code = kMicroseconds;
    } else if (*code == kXid) {
      // Only DDL has this, and MySQL has no use for it. It skips all from an unknown
      // code.
      *code = kExplicitTimestampDefaults;
      value[0] = has_explicit_defaults;
      value[1] = kUnknownToAll;
      return;
    }
    code = value + size;
  }
}

}  // namespace mysql5
}  // namespace outrider
