// SPDX-License-Identifier: GPL-2.0-only
#pragma once

class Item;
class THD;

namespace outrider {
namespace mysql5 {

/** text REGEXP pattern. In 5.7 the pattern is POSIX's and not Perl's, and it matches
 * bytes. */
Item *regexp(THD *thd, Item *text, Item *pattern);

}  // namespace mysql5
}  // namespace outrider
