// SPDX-License-Identifier: GPL-2.0-only
// A row of 5.7's mysql.user, as a row event has it. Includes no server header.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "../bytes.h"

namespace outrider {
namespace mysql5 {

/** The members of a row's JSON in mysql.global_priv, each as JSON text. */
using AccountFacts = std::map<std::string, std::string>;

/** Whether 5.7 lets nobody in by a row with these values. */
bool is_ignored_by_57(const std::string &plugin, const std::string &authentication);

class AccountImage {
 public:
  static const unsigned kColumns = 45;

  /** Takes one image from `rows`. Throws Damaged.
  @param is_present whether the event has a column; a minimal image lacks most */
  AccountImage(Bytes *rows, const std::function<bool(unsigned)> &is_present);

  bool is_whole() const { return m_values.size() == kColumns; }

  /** Each changes only what the image has. */
  void apply_to_name(std::string *user, std::string *host) const;
  void apply_to(AccountFacts *facts) const;

 private:
  struct Value {
    bool is_null;
    uint64_t number;
    std::string text;
  };

  static Value take_value(Bytes *rows, unsigned column);
  const Value *find(unsigned column) const;
  void apply_privileges(AccountFacts *facts) const;
  void apply_expiry(AccountFacts *facts) const;

  std::map<unsigned, Value> m_values;
};

}  // namespace mysql5
}  // namespace outrider
