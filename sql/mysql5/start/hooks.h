// SPDX-License-Identifier: GPL-2.0-only
// The steps of mysqld_main() that serve MySQL's users, in their order.
#pragma once

namespace outrider {
namespace mysql5 {

/** Chooses the mode, translates the options, and takes over a directory of MySQL's.
Nothing has been written yet and no thread exists. Exits if the server must not start. */
void before_options(int *argc, char ***argv);

void after_options();

/** The error log and the engines are open. A check or an upgrade runs here, and exits. */
void before_serving();

/** Time zones and accounts are loaded, and no client or replica has run yet. */
void before_first_statement();

}  // namespace mysql5
}  // namespace outrider
