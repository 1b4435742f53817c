// SPDX-License-Identifier: GPL-2.0-only
// Check everything, and only then write: the order that leaves a way back to MySQL.
#pragma once

#include "mysql5/options/translate.h"
#include "mysql5/start/directory.h"

namespace outrider {
namespace mysql5 {

/** Prints what cannot be carried over. @return whether all can */
bool check_alone(const Directory &directory, const Arguments &arguments,
                 const Translation &translation);

/** Prints the options that are refused. @return whether there are none */
bool accepts_options(const Translation &translation);

/** Checks and upgrades a directory of MySQL's, or finishes an upgrade. For any other it
only judges the options. @return whether the server may start; if not, it has said why */
bool take_over(const Directory &directory, const Arguments &arguments,
               const Translation &translation);

}  // namespace mysql5
}  // namespace outrider
