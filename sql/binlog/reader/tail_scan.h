// SPDX-License-Identifier: GPL-2.0-only
/* Finds the true end of a binary log that was not closed.

With sync_binlog=1 only the last write can be incomplete, and it holds one commit group.
Its sectors reach the disk in any order, and those that do not read as zeros. Any other
fault is damage to data that was acknowledged. */
#pragma once

#include <functional>
#include <string>

#include "events.h"

namespace outrider {
namespace binlog {

struct TailScan {
  enum Verdict {
    /** Closed properly, so it has no tail. */
    kClosed,
    /** Not a binary log of MariaDB 10 or later. */
    kForeign,
    /** Sound up to groups_end. Anything beyond was never acknowledged. */
    kSound,
    /** The event at events_end is damaged, and no interrupted write explains that. */
    kDamaged,
    /** Encrypted, with no key or the wrong one. events_end rests on lengths alone. */
    kUnreadable,
    /** A system call failed; see error. */
    kFailed,
  };

  Verdict verdict = kForeign;
  uint64_t size = 0;
  /** Only zeros follow. */
  uint64_t data_end = 0;
  /** All events before this are intact. */
  uint64_t events_end = 0;
  /** The end of the last whole transaction or lone event among those. */
  uint64_t groups_end = 0;
  std::string error;
};

using Visitor = std::function<void(const Event &)>;

/** @param cipher  may be null
@param visit  is given each intact event after the header */
TailScan scan_tail(int file, Cipher *cipher, const Visitor &visit = {},
                   bool even_if_closed = false);

/** @return where a reader must stop in a file that a server may be writing */
uint64_t end_before_zeros(int file);

/** Whether zeros take the place of the event at offset, or follow it. */
bool is_padded_at(int file, uint64_t offset);

}  // namespace binlog
}  // namespace outrider
