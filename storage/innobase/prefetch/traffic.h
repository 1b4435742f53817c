// SPDX-License-Identifier: GPL-2.0-only
// Tells the sessions that prefetch from their neighbours, and reports both to Admission.
#pragma once

#include <cstddef>
#include <cstdint>

namespace outrider {
namespace prefetch {
namespace traffic {

/** A stream of this thread wants to start reads. See Admission::room(). */
size_t room(size_t ahead, size_t own_reads);

void on_request();

/** @param queued  asynchronous reads that were in flight when this one began */
void on_synchronous_read(uint64_t micros, size_t queued);

/** This thread's statement, which missed a page, has ended. */
void on_statement_end();

/** The current limit on reads in flight. */
size_t depth();

/** How long one read takes when the disk has no others. */
uint64_t read_micros();

/** How many more reads background work may have in flight. */
size_t background_room();

/** The load has the whole depth while nobody else reads. */
size_t room_for_pool_load();

/** Whether to overlap a few reads that a statement is sure to make. */
bool has_room_for_needed();

bool has_neighbours();

}  // namespace traffic
}  // namespace prefetch
}  // namespace outrider
