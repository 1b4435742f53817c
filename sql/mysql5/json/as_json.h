// SPDX-License-Identifier: GPL-2.0-only
// What every item of the JSON type does when it is asked for another type.
// Include it after upstream's headers.
#pragma once

#include "coerce.h"
#include "sql_value.h"

namespace outrider {
namespace json {

/** For a warning or an error. */
const char *name_of(const Item &item);

/** Reports what goes wrong. @return false for NULL or an error */
bool evaluate(Item *item, Value *value);

longlong integer_of(Item *item);
double double_of(Item *item);
my_decimal *decimal_of(Item *item, my_decimal *buffer);
bool time_of(Item *item, MYSQL_TIME *time);
int store(Item *item, Field *column, bool no_conversions);

template <typename Base>
class AsJson : public Base {
 public:
  using Base::Base;

  longlong val_int() override { return integer_of(this); }
  double val_real() override { return double_of(this); }
  my_decimal *val_decimal(my_decimal *buffer) override {
    return decimal_of(this, buffer);
  }
  bool get_date(THD *, MYSQL_TIME *time, date_mode_t) override {
    return time_of(this, time);
  }
  int save_in_field(Field *column, bool no_conversions) override {
    return store(this, column, no_conversions);
  }
};

}  // namespace json
}  // namespace outrider
