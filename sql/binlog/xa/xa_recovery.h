// SPDX-License-Identifier: GPL-2.0-only
/* Each step of a user's XA transaction goes to the binary log first and the engine
second, and stock's recovery does not compare the two. A crash between them leaves either
a completion that the engine lacks, or a prepare that it has rolled back. */
#pragma once

#include <my_global.h>

class THD;
struct xid_t;

namespace outrider {
namespace xa {

extern my_bool reconcile;
extern ulonglong transactions_reconciled;

/** Call before the engine prepares. @return the XID that it must store */
const xid_t *before_prepare(THD *thd, bool has_changes);
/** Whether the engine must sync this rollback. If a crash undid it, recovery could take
the transaction for a later one with the same XID. */
bool syncs_rollback(const xid_t &xid);
/** Call before a step that the binary log will not show. */
void note_unlogged_step();
/** In log.cc, which alone knows the caches. */
bool prepare_is_logged(THD *thd);

/** Call for each user's transaction that an engine recovers as prepared. */
void note_prepared(const xid_t &xid);
void before_new_log();
/** Call once the new binary log is open. @return whether the server must not start */
bool reconcile_with_log();

}  // namespace xa
}  // namespace outrider
