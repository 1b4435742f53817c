// SPDX-License-Identifier: GPL-2.0-only
// 5.7's order of JSON values, as bytes that memcmp() orders in the same way.
#pragma once

#include "value.h"

namespace outrider {
namespace json {

/** Equal values, such as 1, 1.0 and 1e0, have equal keys. No key starts another. */
std::string comparison_key(const Value &value);

/** The same, except that ORDER BY puts a shorter array first. */
std::string sort_key(const Value &value);

}  // namespace json
}  // namespace outrider
