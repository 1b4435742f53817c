// SPDX-License-Identifier: GPL-2.0-only
// The variable gtid_next.
#pragma once

#include <string>

class THD;

namespace outrider {
namespace gtid {

/** @return whether it failed; then the session has an error */
bool set_next(THD *thd, const std::string &value);
std::string next_of(const THD *thd);

}  // namespace gtid
}  // namespace outrider
