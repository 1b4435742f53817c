// SPDX-License-Identifier: GPL-2.0-only
/* Functions of a TIME that give other values in 5.7. A partition function stays stock's,
so that stock finds the rows too. Include it after my_time.h. */
#pragma once

class Item;
class THD;

namespace outrider {
namespace mysql5 {

/** 5.7 drops the fraction of a second. */
Item *time_to_sec(THD *thd, Item *time);

/** 5.7 counts a TIME's hours past 24, where stock makes days of them. */
Item *extract(THD *thd, interval_type unit, Item *source);

}  // namespace mysql5
}  // namespace outrider
