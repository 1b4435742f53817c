// SPDX-License-Identifier: GPL-2.0-only
// From JSON's values to SQL's numbers and times. What does not fit gives 5.7's warning.
#pragma once

#include "value.h"

class Field;
class my_decimal;
struct st_mysql_time;

namespace outrider {
namespace json {

/** In each, `source` names the column or function for the warning. */
long long to_integer(const Value &value, const char *source);
double to_double(const Value &value, const char *source);
my_decimal *to_decimal(const Value &value, const char *source, my_decimal *buffer);
/** @return whether the value is no time */
bool to_time(Value value, const char *source, st_mysql_time *time);

/** Whether a column takes a JSON value's text, and not the value converted. */
bool takes_text(const Field &column);

/** For any other column. @return what Field::store() gave */
int store_converted(const Value &value, const char *source, Field *column);

}  // namespace json
}  // namespace outrider
