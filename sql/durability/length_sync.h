// SPDX-License-Identifier: GPL-2.0-only
/* For mysys too, which is C. */
#pragma once

/** Makes my_sync() call fsync(). Use it where a file's length has changed within a block.

fdatasync() on ext4 waits for the journal only if the thread that recorded the new length
has said so by then. That can be a reader, which records it along with the access time.
The length needs a journal commit either way, so fsync() costs no more. */
#define MY_SYNC_LENGTH 0x40000000U
