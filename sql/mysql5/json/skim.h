// SPDX-License-Identifier: GPL-2.0-only
// Follows a path through stored text, and parses nothing that it passes.
#pragma once

#include "path.h"

namespace outrider {
namespace json {

/** The text need not be normalised, and is never read past its end even if it is no JSON.
@param path one with no wildcard
@return where the value starts, or null if there is none */
const char *skim(const char *text, const char *end, const Path &path, Wrapping wrapping);

}  // namespace json
}  // namespace outrider
