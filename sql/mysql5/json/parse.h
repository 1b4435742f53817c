// SPDX-License-Identifier: GPL-2.0-only
// From UTF-8 text to a value. Each throws BadText, or a Refusal if the text is too deep.
#pragma once

#include "value.h"

namespace outrider {
namespace json {

/** A client's text, in which every number with a fraction is a double. */
Value parse(const char *text, const char *end);

/** The first value in text that we printed or that a table holds. A number that no double
is printed as was a decimal, and stays one. */
Value parse_stored(const char *text, const char *end);

}  // namespace json
}  // namespace outrider
