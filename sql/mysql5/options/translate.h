// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <string>
#include <vector>

#include "arguments.h"

namespace outrider {
namespace mysql5 {

struct Translation {
  std::vector<std::string> warnings, refusals;
  size_t options_changed = 0;
};

/** Rewrites MySQL's options into ours, and puts 5.7's defaults before them. */
Translation translate(Arguments *arguments);

}  // namespace mysql5
}  // namespace outrider
