// SPDX-License-Identifier: GPL-2.0-only
/* InnoDB's side of binlog_in_redo. The records name a tablespace that does not exist.
A stock server refuses to recover without it, and mariabackup ignores it. */
#pragma once

#include "univ.i"

#include "binlog/carry/redo.h"

namespace outrider {
namespace carry {

constexpr uint32_t kSpaceId = 0xFFFFFFE0;

/** Takes any record of that tablespace. @param body  what follows the page number */
void recover_record(lsn_t lsn, byte type, const byte *body, size_t size);

/** Call as soon as redo has been scanned. */
void after_redo_scan();

/** Call when InnoDB is ready for transactions. */
void offer_redo_log();

}  // namespace carry
}  // namespace outrider
