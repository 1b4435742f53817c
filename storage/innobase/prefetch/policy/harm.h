// SPDX-License-Identifier: GPL-2.0-only
// The arithmetic by which Neighbours tells harm from noise.
#pragma once

#include <algorithm>
#include <cmath>

namespace outrider {
namespace prefetch {

/** The durations of one kind of event while nothing is prefetched. */
class Baseline {
 public:
  bool is_known() const { return m_count > 0; }
  double mean() const { return m_sum / m_count; }
  double variance() const { return relative_variance() * mean() * mean(); }

  /** How many samples have a mean that is good to about 5%. */
  double samples_needed() const {
    return std::min(400.0, std::max(10.0, 400 * relative_variance()));
  }
  bool is_precise() const { return is_known() && m_count >= 200 * relative_variance(); }

  /** Keeps a stall with another cause from outweighing all else. */
  double clipped(double micros, double queue_micros) const {
    return is_known() ? std::min(micros, 4 * mean() + 2 * queue_micros) : micros;
  }

  void add(double micros) {
    // One stall would raise the mean and the variance enough to hide harm for seconds.
    if (is_known())
      micros = std::min(micros, mean() + std::max(mean(), 4 * std::sqrt(variance())));
    m_count++;
    m_sum += micros;
    m_squares += micros * micros;
  }

  /** Makes way for newer samples, slowly if there are few. */
  void fade() {
    if (!is_known()) return;
    const double kept = std::min(0.8, std::max(0.5, samples_needed() / m_count));
    m_count *= kept;
    m_sum *= kept;
    m_squares *= kept;
  }

 private:
  double relative_variance() const {
    return m_sum > 0 ? std::max(0.0, m_squares * m_count / (m_sum * m_sum) - 1) : 0;
  }

  double m_count = 0;
  double m_sum = 0;
  double m_squares = 0;
};

/** Neighbours grant 1% of their time, and what they lose is deducted. Noise cancels in
the balance. Amounts are shares of the unit, the time that a precise measurement takes. */
class Account {
 public:
  void set_unit(double micros) {
    const double unit = std::max(1.0, micros);
    m_debt *= std::min(1.0, m_unit / unit);
    m_unit = unit;
  }

  void book(double usual_micros, double micros) {
    const double amount = (usual_micros * 1.01 - micros) / m_unit;
    m_of_phase += amount;
    m_balance += amount;
  }

  bool is_overdrawn() const { return m_balance < 0; }
  bool allows_more() const {
    return m_of_phase >= -kReserve / 4 && m_balance >= kReserve / 2 && m_debt <= 0;
  }

  /** An overdraft becomes a debt. That bars greater depths until it is paid, and leaves
  the lower depth a reserve against noise. */
  void begin_phase() {
    const double paid = is_overdrawn() || m_balance > kReserve
                            ? std::min(m_debt, m_balance - kReserve)
                            : 0;
    m_debt = std::min(m_debt - paid, 2.0);
    m_balance = std::min(m_balance - paid, 2 * kReserve);
    m_of_phase = 0;
  }

  void forgive() {
    m_balance = kReserve;
    m_debt = m_of_phase = 0;
  }

 private:
  static constexpr double kReserve = 0.1;

  double m_unit = 1;
  double m_balance = kReserve;
  double m_debt = 0;
  double m_of_phase = 0;
};

}  // namespace prefetch
}  // namespace outrider
