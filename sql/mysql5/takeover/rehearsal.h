// SPDX-License-Identifier: GPL-2.0-only
// The upgrade's own steps, run on the shadow. They change it, so they come last.
#pragma once

#include "check.h"

namespace outrider {
namespace mysql5 {

/** For a table that the server finds outdated, and that cannot be copied. */
void rehearse_repair(const Check &check, const Object &table);

/** The steps for the system tables, and then those for the views. */
void rehearse_upgrade(const Check &check);

}  // namespace mysql5
}  // namespace outrider
