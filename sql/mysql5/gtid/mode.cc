// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_sys.h>

#include "mode.h"

namespace outrider {
namespace gtid {

Settings settings;
bool has_started;
Counters counters;

bool refuse(unsigned error, const std::string &message) {
  my_printf_error(error, "%s", MYF(0), message.c_str());
  return true;
}

}  // namespace gtid
}  // namespace outrider
