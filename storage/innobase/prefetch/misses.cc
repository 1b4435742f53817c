// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "os0file.h"

#include "lookahead/engine.h"
#include "misses.h"
#include "shared.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

__thread uint64_t misses;

AwaitedRead::AwaitedRead() {
  awaits_read = shared.pages_requested.load(std::memory_order_relaxed) != 0;
  shared.waiting_readers++;
}

AwaitedRead::~AwaitedRead() {
  awaits_read = false;
  shared.waiting_readers--;
}

SynchronousRead::SynchronousRead()
    : m_queued(os_aio_pending_reads_approx()), m_start(std::chrono::steady_clock::now()) {
  misses++;
  statement_has_missed = true;
  shared.company.on_read(shared.waiting_readers++);
}

SynchronousRead::~SynchronousRead() {
  shared.waiting_readers--;
  const auto waited = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::steady_clock::now() - m_start);
  traffic::on_synchronous_read(waited.count(), m_queued);
}

}  // namespace prefetch
}  // namespace outrider
