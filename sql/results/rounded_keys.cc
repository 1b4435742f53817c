// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "sql_class.h"

#include "rounded_keys.h"

#include <algorithm>
#include <cmath>

namespace outrider {

namespace {

Item_result kind_of(const Field &column) {
  return column.type_handler_for_comparison()->cmp_type();
}

/** BINARY fills a value up with zeros, and they count. */
bool is_padded(const Field &column) {
  return column.type_handler() == &type_handler_string &&
         column.charset() == &my_charset_bin;
}

/** Reals with a declared number of decimals are compared only to one digit more. */
bool counts_as_equal(Field *column, Item *value) {
  const uint decimals = std::max<uint>(column->decimals(), value->decimals);
  return decimals < NOT_FIXED_DEC &&
         std::fabs(column->val_real() - value->val_real()) < 5 / log_10[decimals + 1];
}

bool is_valid_time(THD *thd, Item *value, const Type_handler &comparison) {
  MYSQL_TIME time;
  return comparison.mysql_timestamp_type() == MYSQL_TIMESTAMP_TIME
             ? !value->get_date(thd, &time, Time::Options(thd))
             : !value->get_date(thd, &time, Datetime::Options(TIME_INVALID_DATES, thd));
}

int compare(THD *thd, Field *column, Item *value, const Type_handler &comparison) {
  const Item_result kind = comparison.cmp_type();
  if (kind == INT_RESULT)
    return Longlong_hybrid(column->val_int(), column->is_unsigned())
        .cmp(value->to_longlong_hybrid());
  const int order = comparison.stored_field_cmp_to_item(thd, column, value);
  if (!order || (kind == REAL_RESULT && counts_as_equal(column, value)) ||
      (kind == TIME_RESULT && !is_valid_time(thd, value, comparison)))
    return 0;
  return order;
}

bool is_plain_integer(enum_field_types type) {
  return type != MYSQL_TYPE_YEAR && type != MYSQL_TYPE_BIT;
}

}  // namespace

int rounding_of(Field *column, Item *value) {
  // The comparison itself turns a constant into a year.
  if (column->type() == MYSQL_TYPE_YEAR) return 0;
  Type_handler_hybrid_field_type both(column->type_handler_for_comparison());
  if (both.aggregate_for_comparison(value->type_handler_for_comparison()) ||
      (both.cmp_type() == STRING_RESULT && !is_padded(*column)))
    return 0;
  THD *thd = column->table->in_use;
  // Storing the value has already raised whatever it has to say.
  Dummy_error_handler silence;
  thd->push_internal_handler(&silence);
  const int order = compare(thd, column, value, *both.type_handler());
  thd->pop_internal_handler();
  return order;
}

bool is_exact_key(Field *column, Item *constant) {
  if (constant->save_in_field_no_warnings(column, true)) return false;
  const Item_result kind = kind_of(*column);
  /* Applications look a time up with the fraction that was dropped when they stored it,
  and an index finds it on stock and on MySQL 5.7 and 8.4. */
  if (kind == TIME_RESULT) return true;
  return (kind == INT_RESULT && constant->cmp_type() == INT_RESULT) ||
         !rounding_of(column, constant);
}

bool gives_exact_keys(Field *column, Item *expression) {
  const Item_result kind = kind_of(*column);
  const bool is_same_kind = kind == expression->cmp_type();
  if (kind == STRING_RESULT && !is_padded(*column)) return is_same_kind;
  if (expression->const_item() && !expression->is_expensive())
    return expression->is_null() ||
           (!expression->save_in_field_no_warnings(column, true) &&
            !rounding_of(column, expression));
  if (is_same_kind && kind == INT_RESULT && is_plain_integer(column->type())) return true;
  return column->type() == expression->field_type() &&
         (is_padded(*column) ? column->field_length == expression->max_length
                             : column->decimals() >= expression->decimals);
}

}  // namespace outrider
