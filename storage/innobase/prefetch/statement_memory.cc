// SPDX-License-Identifier: GPL-2.0-only
#include "statement_memory.h"

namespace outrider {
namespace prefetch {

namespace {

/** A statement stays on its thread, and its streams end with it. */
std::shared_ptr<Budget> budget_of_statement() {
  static thread_local std::weak_ptr<Budget> current;
  std::shared_ptr<Budget> budget = current.lock();
  if (!budget) current = budget = std::make_shared<Budget>();
  return budget;
}

}  // namespace

StatementMemory::StatementMemory()
    : m_budget(budget_of_statement()), m_lease(*m_budget) {}

}  // namespace prefetch
}  // namespace outrider
