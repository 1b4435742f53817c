// SPDX-License-Identifier: GPL-2.0-only
/* The file BASE.carried beside the binary logs says which records in redo still count:
those of its lineage and sequence. Earlier ones are retired, which keeps recovery from
writing them over a log that has since been reset or cut short on purpose. */
#pragma once

#include <cstdint>
#include <string>

#include "key.h"

namespace outrider {
namespace carry {

struct Marker {
  enum State { kAbsent, kUnreadable, kNewer, kIdle, kCarrying };

  State state = kAbsent;
  uint64_t lineage = 0;
  uint64_t sequence = 0;
  /** Of this sequence's records. All zeros unless they are being carried. */
  Key key{};

  static std::string path();
  static Marker read();
  bool is_valid() const { return state == kIdle || state == kCarrying; }

  /** Durably retires all records so far, and their key. @return 0, or the error */
  int advance(State next);
};

/** @param key  null for records that are not encrypted
@return 0, or the error */
int read_header_checksum(int file, const char *name, const Key *key, uint32_t &checksum);

}  // namespace carry
}  // namespace outrider
