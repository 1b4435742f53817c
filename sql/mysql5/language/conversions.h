// SPDX-License-Identifier: GPL-2.0-only
// The functions that make another type of their arguments. Outside 5.7 mode each is
// stock's.
#pragma once

#include "mysql5/mode.h"

class Item;
class THD;
struct charset_info_st;
template <typename T>
class List;

namespace outrider {
namespace mysql5 {

Item *cast_to_integer(THD *thd, Item *value, bool is_unsigned);

/** CONVERT(... USING ...) */
Item *convert_using(THD *thd, Item *text, const charset_info_st *charset);

Item *greatest(THD *thd, List<Item> &arguments);
Item *least(THD *thd, List<Item> &arguments);

/** Of the digits after the point, in a result that is a decimal. */
inline unsigned largest_scale() { return is_57() ? 30 : 38; }

}  // namespace mysql5
}  // namespace outrider
