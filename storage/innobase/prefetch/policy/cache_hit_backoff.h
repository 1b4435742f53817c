// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace outrider {
namespace prefetch {

/** Whether looking ahead is worth its processor time.

The unit is one lookup. A page that turns out to be absent earns as many lookups as the
wait for it would have cost, so a stream goes on for as long as it pays for itself. Once
it has stopped, it saves up a small part of each wait until it can afford another trial.
Every stream of a statement sees the same waits, and a trial that ends early throws work
away, so a stream saves less after each such trial. */
class CacheHitBackoff {
 public:
  /** @return what one page is worth on a disk with this latency */
  static int64_t worth_of_read(uint64_t micros) {
    // A read that another thread completes also takes processor time.
    const uint64_t kHandOverMicros = 24, kLookupMicros = 2, kLeast = 4, kMost = 1024;
    const uint64_t saved = (micros - std::min(micros, kHandOverMicros)) / kLookupMicros;
    return static_cast<int64_t>(std::max(kLeast, std::min(kMost, saved)));
  }

  /** For a stream whose lookups cost next to nothing. One miss then pays for a trial. */
  enum : int64_t { kTrial = 64, kSavedPart = 8, kAlwaysWorth = kTrial * kSavedPart };

  bool has_credit() const { return m_is_running; }

  void on_miss(int64_t worth) {
    const int halvings = worth < kAlwaysWorth ? m_failed_trials : 0;
    if (!m_is_running) add(std::max<int64_t>(worth >> halvings, 1), worth);
    m_is_running |= m_credit >= kTrial * kSavedPart;
  }

  void found_absent(int64_t worth) {
    if (!m_is_running) return;
    add(worth * kSavedPart, worth);
    m_earned += worth;
  }

  void spend(size_t lookups) {
    if (!m_is_running) return;
    m_credit -= static_cast<int64_t>(lookups) * kSavedPart;
    if (m_credit > 0) return;
    m_is_running = false;
    m_failed_trials = m_earned >= kEarnedByGoodTrial
                          ? 0
                          : std::min<int>(m_failed_trials + 1, kMostFailedTrials);
    m_earned = 0;
    // A long search that found nothing must not shut out a cold part that follows.
    m_credit = std::max<int64_t>(m_credit, -kTrial * kSavedPart);
  }

 private:
  enum : int { kMostFailedTrials = 3, kEarnedByGoodTrial = 16 * kTrial };

  void add(int64_t amount, int64_t worth) {
    // A join's stages earn and spend in batches, and one batch must pay for the next.
    const int64_t kLookupsOfBatches = 2048;
    const int64_t most = 2 * kTrial + std::max(kLookupsOfBatches, 4 * worth);
    m_credit = std::min(m_credit + amount, most * kSavedPart);
  }

  /** In parts of a lookup. The miss that has created the stream pays for the first trial.
   */
  int64_t m_credit = kTrial * kSavedPart;
  bool m_is_running = true;
  /** In lookups, since it last began to run. */
  int64_t m_earned = 0;
  int m_failed_trials = 0;
};

}  // namespace prefetch
}  // namespace outrider
