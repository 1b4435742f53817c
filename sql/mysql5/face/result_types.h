// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class Item;
class Send_field;
class THD;

namespace outrider {
namespace mysql5 {

/** In 5.7 a computed integer is a BIGINT, and Java's drivers make a Long of it. MariaDB
says INT if it fits, and a cast to Long then fails. Only a result in text is changed,
because there the type does not decide how a row is sent. */
void widen_integer(THD *thd, Item *item, Send_field *description);

}  // namespace mysql5
}  // namespace outrider
