// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class THD;

namespace outrider {
namespace mysql5 {

/** MySQL's users renew an expired password with ALTER USER, where stock takes only SET
PASSWORD. Turns the one into the other, if it asks for nothing more. */
void renew_by_alter_user(THD *thd);

}  // namespace mysql5
}  // namespace outrider
