// SPDX-License-Identifier: GPL-2.0-only
// What becomes of each option of MySQL 5.1 to 5.7 that MariaDB lacks or reads
// differently.
#pragma once

#include <string>
#include <vector>

#include "arguments.h"

namespace outrider {
namespace mysql5 {

struct Verdict {
  /** In the form "name=value". */
  std::vector<std::string> replacements;
  /** Why the option, or a part of it, is left out. */
  std::string warning;
  /** Why the server must not start. */
  std::string refusal;
};

struct Rule {
  /** A last "*" stands for any ending. */
  const char *name;
  Verdict (*decide)(const Option &, const Rule &);
  const char *detail, *reason;

  /** Whether every setting counts, and not only the last. */
  bool accumulates() const;
};

const Rule *rule_for(const std::string &name);

/** The defaults of 5.7 that decide durability, security, replication or results. */
std::vector<std::string> defaults_of_57();

}  // namespace mysql5
}  // namespace outrider
