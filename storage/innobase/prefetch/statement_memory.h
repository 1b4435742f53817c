// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <memory>

#include "policy/budget.h"

namespace outrider {
namespace prefetch {

/** One stream's part of the memory that its statement may spend on looking ahead, however
many tables, partitions and subqueries that has. */
class StatementMemory {
 public:
  StatementMemory();

  /** @return how many more bytes the stream may take now */
  size_t room() const {
    const size_t share = m_lease.share(kMostBytes);
    return share - std::min(share, m_lease.held());
  }

  /** What the stream's queue takes in all. */
  void hold(size_t bytes) { m_lease.hold(bytes); }

 private:
  enum : size_t { kMostBytes = 2 << 20 };

  const std::shared_ptr<Budget> m_budget;
  Budget::Lease m_lease;
};

}  // namespace prefetch
}  // namespace outrider
