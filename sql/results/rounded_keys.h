// SPDX-License-Identifier: GPL-2.0-only
/* An index is searched with a value that has first been stored in the column's type, so
1.5 becomes 2 for an INT. Where upstream lets that search stand in for the comparison, it
must know whether the value has come through unchanged. */
#pragma once

class Field;
class Item;
class THD;

namespace outrider {

/** @param column  holds what `value` became when it was stored
@return above 0 if it was rounded up, and below 0 if down. Text gives 0. */
int rounding_of(Field *column, Item *value);

/** Other scans check each row again, so a range that is too wide does them no harm. */
bool may_scan_loosely(const THD *thd);

/** Whether the column is a TIME, and `value`, which may be null, has a date. */
bool loses_date(const Field *column, const Item *value);

/** Whether the column's type may have other values between the two. A TIMESTAMP that is
too late becomes zero, and a TIME loses its date. */
bool is_far_from(Field *column, Item *value);

/** Stores the constant in the column.
@return whether every row that the index finds for it may be taken as equal to it */
bool is_exact_key(Field *column, Item *constant);

/** The same for whatever the expression gives, now or for a later row. */
bool gives_exact_keys(Field *column, Item *expression);

}  // namespace outrider
