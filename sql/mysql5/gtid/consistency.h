// SPDX-License-Identifier: GPL-2.0-only
// enforce_gtid_consistency, and the settings that gtid_mode=ON cannot work with.
#pragma once

class THD;

namespace outrider {
namespace gtid {

/** @return whether it gave the session an error */
bool refuses_statement(THD *thd);

}  // namespace gtid
}  // namespace outrider
