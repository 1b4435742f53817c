// SPDX-License-Identifier: GPL-2.0-only
// From a value to the text that 5.7 prints. Throws a Refusal if the value is too deep.
#pragma once

#include "value.h"

namespace outrider {
namespace json {

std::string text_of(const Value &value);

/** With a line for each item. */
std::string pretty_text_of(const Value &value);

/** A scalar that is printed in quotes comes without them, and without escapes. */
std::string unquoted_text_of(const Value &value);

void append_quoted(const std::string &characters, std::string *text);

}  // namespace json
}  // namespace outrider
