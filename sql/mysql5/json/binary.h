// SPDX-License-Identifier: GPL-2.0-only
/* MySQL's binary JSON: a type byte, then a value. An object or array has a count, its
size, a table of key positions (objects only) and a table of values, each a type with an
offset or with a scalar that fits there. Those numbers have 2 bytes, or 4 in the large
forms. SQL values that JSON lacks are "opaque": a column type, a length, and that type's
bytes. */
#pragma once

#include <string>

#include "mysql5/bytes.h"

namespace outrider {
namespace mysql5 {

/** Gives the text that 5.7 prints, but with every control character escaped.
@return false if the value is damaged */
bool json_to_text(Bytes binary, std::string *text);

}  // namespace mysql5
}  // namespace outrider
