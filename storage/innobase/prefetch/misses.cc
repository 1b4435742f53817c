// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "os0file.h"

#include "../upstream_innodb.h"
#include "lookahead/engine.h"
#include "lookahead/waits.h"
#include "misses.h"
#include "read_batch.h"
#include "shared.h"
#include "traffic.h"

namespace outrider {
namespace prefetch {

__thread uint64_t misses;

static uint64_t micros_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration_cast<std::chrono::microseconds>(
             std::chrono::steady_clock::now() - start)
      .count();
}

AwaitedRead::AwaitedRead() : m_start(std::chrono::steady_clock::now()) {
  ReadBatch::submit();
  upstream::skip_spinning(shared.pages_requested.load(std::memory_order_relaxed) != 0);
  shared.waiting_readers++;
}

AwaitedRead::~AwaitedRead() {
  upstream::skip_spinning(false);
  shared.waiting_readers--;
  count_wait(Waits::kForeseen, micros_since(m_start), upstream::active_statistics());
}

SynchronousRead::SynchronousRead()
    : m_queued(os_aio_pending_reads_approx()), m_start(std::chrono::steady_clock::now()) {
  ReadBatch::submit();
  misses++;
  statement_has_missed = true;
  shared.company.on_read(shared.waiting_readers++);
}

SynchronousRead::~SynchronousRead() {
  shared.waiting_readers--;
  const uint64_t micros = micros_since(m_start);
  traffic::on_synchronous_read(micros, m_queued);
  count_wait(Waits::kUnforeseen, micros, upstream::active_statistics());
}

}  // namespace prefetch
}  // namespace outrider
