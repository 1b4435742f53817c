// SPDX-License-Identifier: GPL-2.0-only
// In 5.7 mode JSON is compared, sorted and grouped by its value, and not by its text.
#pragma once

#include "type.h"

class Item_bool_func;
struct SORT_FIELD;

namespace outrider {
namespace json {

/** Whether the two are compared as JSON. The optimizer cannot replace one by the other.
 */
bool is_comparison(const Item *left, const Item *right);
/** Whether it is compared as JSON with anything. */
bool compares_as_json(const Item *item);

/** If they are, points the operands at keys that compare as bytes. @return whether it did
 */
bool compare_by_keys(THD *thd, Item ***left, Item ***right);

/** The type of such a comparison. No column has it. */
extern const Type_handler *const key_type;

/** Whether an index or a hash of the column would find other rows than the condition. */
bool rules_out_index(const Item_bool_func &condition, const Field &column);

/** Has a sort on JSON use such a key. */
void sort_by_key(THD *thd, SORT_FIELD *order);

/** @return what tells where a group of the item's values ends: its key, or the item */
Item *grouped_by(THD *thd, Item *item);

/** For MIN and MAX: sortcmp() of two values of an item. */
int compare_values(const Item *item, const String *left, const String *right);

}  // namespace json
}  // namespace outrider
