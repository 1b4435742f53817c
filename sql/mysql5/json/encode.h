// SPDX-License-Identifier: GPL-2.0-only
// From a value to MySQL's binary JSON, which binary.h describes.
#pragma once

#include "value.h"

namespace outrider {
namespace json {

std::string encode(const Value &value);

}  // namespace json
}  // namespace outrider
