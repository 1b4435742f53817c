// SPDX-License-Identifier: GPL-2.0-only
#pragma once

namespace outrider {
namespace mysql5 {

/** Earlier releases took a directory over without verifying it. This names each table
that they left wrong, with the statement that repairs it. It runs at each start until none
is. It rebuilds by itself a table whose indexes they computed with MariaDB's functions. */
void recheck();

/** On a directory whose mode is chosen at each start: if that has changed, rebuilds the
tables whose indexes hold what the other mode's functions gave. */
void follow_change_of_mode();

}  // namespace mysql5
}  // namespace outrider
