// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include "harm.h"

namespace outrider {
namespace prefetch {

/** How many reads may be in flight beside sessions that commit, or read a few pages.

What such neighbours can spare depends on the disk, its other users and the processors, so
it is measured. In a baseline phase nothing is prefetched, which is what stock would give
them. Trial phases follow, in each of which their waits and their pace are set against
that baseline. The depth rises while they lose nothing. Times are in microseconds. */
class Neighbours {
 public:
  enum Wait { kRead, kCommit, kWaits };

  bool are_present(uint64_t now) const { return now < m_present_until.load(kRelaxed); }
  size_t depth() const { return m_allowed.load(kRelaxed); }

  /** A neighbour is at work. One that comes seldom is remembered for longer.
  @param queue_micros  the time in which the reads in flight drain */
  void notice(uint64_t now, uint64_t queue_micros) {
    const std::lock_guard<std::mutex> lock(m_mutex);
    const uint64_t gap = now - std::min(now, m_noticed);
    if (gap > kLongestMemory) {
      // These may be other neighbours.
      m_pace = Baseline();
      m_trials = 0;
      begin_phase(0, now + queue_micros);
    } else if (!are_present(now)) {
      m_counts_from = now + queue_micros;
    }
    m_noticed = std::max(now, m_noticed);
    m_long_gap =
        gap > kLongestMemory ? 0 : std::max(gap, m_long_gap - std::min(m_long_gap, gap));
    const uint64_t memory = std::max<uint64_t>(kShortestMemory, 4 * m_long_gap);
    m_present_until.store(now + std::min<uint64_t>(memory, kLongestMemory), kRelaxed);
  }

  /** @param most  the depth that keeps the disk busy */
  void on_wait(Wait kind, uint64_t begin, uint64_t end, uint64_t queue_micros,
               size_t most) {
    const std::lock_guard<std::mutex> lock(m_mutex);
    const uint64_t gap = end - std::min(end, m_last_end);
    m_last_end = std::max(end, m_last_end);
    if (begin < m_counts_from || !are_present(begin)) return;
    if (is_trial() && !m_waits[kind].is_known())
      return begin_phase(0, end + queue_micros);

    const auto queue = static_cast<double>(queue_micros);
    const double wait =
        m_waits[kind].clipped(static_cast<double>(end - begin + kRestOfStatement), queue);
    record(m_waits[kind], m_wait_account, wait);
    if (gap <= kLongestMemory)
      record(m_pace, m_pace_account, m_pace.clipped(static_cast<double>(gap), queue));
    // Clients that come at random have no pace to keep.
    if (!m_pace.is_precise()) m_pace_account.forgive();

    m_phase.samples++;
    m_phase.waited += wait;
    m_phase.usual += m_waits[kind].mean();
    m_phase.variance += m_waits[kind].variance();
    m_phase.elapsed += std::min<uint64_t>(gap, kLongestMemory);
    m_phase.needed = std::max(m_phase.needed, m_waits[kind].samples_needed());
    if (m_phase.is_complete(queue_micros) || does_harm() || rise_has_failed())
      end_phase(end, queue_micros, most);
  }

 private:
  static constexpr std::memory_order kRelaxed = std::memory_order_relaxed;
  enum : uint64_t {
    kShortestMemory = 200000,
    kLongestMemory = 2000000,
    kLongPhase = 250000,
    /** Added to each wait, so that a microsecond more on five is not taken for harm. */
    kRestOfStatement = 100
  };
  /** A reader has one read in flight without us. */
  enum : size_t {
    kLeastDepth = 2,
    kTrialsPerBaseline = 4,
    kRisesBeforeDoubling = 2,
    kPhasesBarred = 24
  };

  struct Phase {
    bool is_complete(uint64_t queue_micros) const {
      return samples >= 2 && elapsed >= 8 * queue_micros &&
             (samples >= needed || elapsed >= kLongPhase);
    }

    double samples = 0;
    double needed = 0;
    double waited = 0;
    /** What the baselines expect of those waits. */
    double usual = 0;
    double variance = 0;
    uint64_t elapsed = 0;
  };

  bool is_trial() const { return depth() != 0; }

  bool does_harm() const {
    return m_wait_account.is_overdrawn() || m_pace_account.is_overdrawn();
  }

  /** Whether a new depth is plainly worse than the last. The accounts would let it use up
  a credit that may be only the machine's drift since the baseline. */
  bool rise_has_failed() const {
    const double excess = m_phase.waited - m_phase.usual * m_last_ratio;
    return depth() > m_proven && m_phase.samples >= 2 && excess > m_phase.usual / 20 &&
           excess > 2.5 * std::sqrt(m_phase.variance);
  }

  void record(Baseline &baseline, Account &account, double micros) {
    if (!is_trial()) baseline.add(micros);
    // Nothing is booked before the first baseline has given the accounts their unit.
    if (m_has_units && baseline.is_known())
      account.book(baseline.mean(), is_trial() ? micros : baseline.mean());
  }

  void end_phase(uint64_t now, uint64_t queue_micros, size_t most) {
    const bool may_rise = m_wait_account.allows_more() && m_pace_account.allows_more();
    const size_t before = depth();
    if (m_barred_phases && --m_barred_phases) most = std::min(most, m_barred_depth - 1);
    if (!is_trial()) {
      const double phases = std::max(1.0, 2 * m_phase.needed / m_phase.samples);
      m_wait_account.set_unit(phases * m_phase.waited);
      m_pace_account.set_unit(phases * static_cast<double>(m_phase.elapsed));
      m_has_units = true;
      if (!m_depth && may_rise && most >= kLeastDepth) m_depth = kLeastDepth;
    } else if (rise_has_failed()) {
      m_barred_depth = m_depth;
      m_barred_phases = kPhasesBarred;
      lower();
    } else if (does_harm()) {
      lower();
    } else {
      m_proven = m_depth;
      if (may_rise) raise(most);
    }
    m_last_ratio = is_trial() ? std::min(1.0, m_phase.waited / m_phase.usual) : 1;
    m_trials = is_trial() ? m_trials + 1 : 0;
    const size_t next = m_trials == kTrialsPerBaseline ? 0 : m_depth;
    begin_phase(next, next < before ? now + queue_micros : now);
  }

  void raise(size_t most) {
    // The smallest disks are tried a request at a time.
    const size_t step = m_depth < 4 ? 1 : m_depth >> (kRisesBeforeDoubling - m_rises);
    m_depth = std::min(most, m_depth + std::max<size_t>(1, step));
    m_rises = std::min<size_t>(m_rises + 1, kRisesBeforeDoubling);
  }

  void lower() {
    m_depth = m_proven < m_depth ? m_proven : m_depth * 2 / 3;
    if (m_depth < kLeastDepth) m_depth = 0;
    m_proven = m_depth;
    m_rises = 0;
  }

  void begin_phase(size_t depth, uint64_t counts_from) {
    m_allowed.store(depth, kRelaxed);
    m_counts_from = counts_from;
    m_phase = Phase();
    m_wait_account.begin_phase();
    m_pace_account.begin_phase();
    if (is_trial()) return;
    for (Baseline &waits : m_waits) waits.fade();
    m_pace.fade();
  }

  std::atomic<uint64_t> m_present_until{0};
  /** The depth of this phase; 0 in a baseline. */
  std::atomic<size_t> m_allowed{0};

  /** Guards all below. No other lock is taken under it. */
  std::mutex m_mutex;
  uint64_t m_noticed = 0;
  uint64_t m_long_gap = 0;
  uint64_t m_last_end = 0;
  /** A wait that began earlier had an earlier phase's reads before it. */
  uint64_t m_counts_from = 0;
  Phase m_phase;

  std::array<Baseline, kWaits> m_waits;
  Account m_wait_account;
  /** From the end of one wait to that of the next. It shows a lack of processors, which
  a commit that does not sync would not show in its wait. */
  Baseline m_pace;
  Account m_pace_account;
  bool m_has_units = false;

  /** The depth for trials, and the last that passed one. */
  size_t m_depth = 0;
  size_t m_proven = 0;
  size_t m_rises = kRisesBeforeDoubling;
  size_t m_trials = 0;
  /** The last phase's waits against the baselines, at most 1. */
  double m_last_ratio = 1;
  /** A depth that has failed, and for how long it is not tried again. */
  size_t m_barred_depth = 0;
  size_t m_barred_phases = 0;
};

}  // namespace prefetch
}  // namespace outrider
