// SPDX-License-Identifier: GPL-2.0-only
// In 5.7 mode JSON values compare by kind and value, where stock compares their text.
#pragma once

class Field;
class Item;
class String;
class THD;
struct SORT_FIELD;

namespace outrider {
namespace mysql5 {

/** If both operands are JSON, points them at keys that compare as strings.
@return whether it did */
bool compare_as_json(THD *thd, Item ***left, Item ***right);

/** Has a sort on JSON use such a key. */
void sort_as_json(THD *thd, SORT_FIELD *order);

/** For MIN and MAX: sortcmp() of two values of an item. */
int compare_values(const Item *item, const String *left, const String *right);

/** Stores extracted JSON in a column that is not text: a string without its quotes, a
boolean as a number. @return whether it applied; then error is what Field::store() gave */
bool store_json_scalar(const Item *item, const String &json, Field *column, int *error);

}  // namespace mysql5
}  // namespace outrider
