// SPDX-License-Identifier: GPL-2.0-only
/* For log.cc alone, after upstream's includes. Each file that it syncs with
mysql_file_sync() has grown or shrunk, so each of those syncs must cover the length. */
#pragma once

#include "length_sync.h"

// The flags are the last argument.
#define inline_mysql_file_sync(...) inline_mysql_file_sync(__VA_ARGS__ | MY_SYNC_LENGTH)
