// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "translate.h"

namespace outrider {
namespace mysql5 {

/** Fills gtid::settings, and refuses the options that cannot go with them. */
void read_gtid_options(const Arguments &arguments, Translation *result);

}  // namespace mysql5
}  // namespace outrider
