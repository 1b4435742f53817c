// SPDX-License-Identifier: GPL-2.0-only
/* All that log.cc includes of ours, after upstream's headers. */
#pragma once

#include "../plugin/statistics_time/statistics_time.h"
#include "carry/group.h"
#include "error_action.h"
#include "hooks.h"
#include "index_file.h"
#include "mysql5/gtid/hooks.h"
#include "preallocation.h"
#include "scope.h"
#include "xa/xa_recovery.h"

// Last, because they change what log.cc's own locks and syncs do.
#include "durability/sync_all_lengths.h"
#include "log_lock.h"
