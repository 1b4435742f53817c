// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "sql_class.h"

#include "rounded_keys.h"

#include "mysql5/json/order.h"
#include "silence.h"

#include <algorithm>
#include <cmath>

namespace outrider {

namespace {

constexpr longlong kPackedSecond = 1000000;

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

/** Upstream's own comparison takes no account of a TIME's sign, nor of today's date. */
int compare_times(THD *thd, Field *column, Item *value, const Type_handler &comparison) {
  if (!is_valid_time(thd, value, comparison)) return 0;
  const longlong difference =
      comparison.mysql_timestamp_type() == MYSQL_TIMESTAMP_TIME
          ? column->val_time_packed(thd) - value->val_time_packed(thd)
          : column->val_datetime_packed(thd) - value->val_datetime_packed(thd);
  return (difference > 0) - (difference < 0);
}

int compare(THD *thd, Field *column, Item *value, const Type_handler &comparison) {
  const Item_result kind = comparison.cmp_type();
  if (kind == INT_RESULT)
    return Longlong_hybrid(column->val_int(), column->is_unsigned())
        .cmp(value->to_longlong_hybrid());
  if (kind == TIME_RESULT) return compare_times(thd, column, value, comparison);
  const int order = comparison.stored_field_cmp_to_item(thd, column, value);
  return order && kind == REAL_RESULT && counts_as_equal(column, value) ? 0 : order;
}

bool is_plain_integer(enum_field_types type) {
  return type != MYSQL_TYPE_YEAR && type != MYSQL_TYPE_BIT;
}

}  // namespace

int rounding_of(Field *column, Item *value) {
  // The comparison itself turns a constant into a year.
  if (column->type() == MYSQL_TYPE_YEAR) return 0;
  // Upstream wants 0.6158 to reach the FLOAT that it became, and tests for that.
  if (column->type() == MYSQL_TYPE_FLOAT && column->decimals() >= NOT_FIXED_DEC) return 0;
  // Drivers send bits as bytes, which only an index finds.
  if (column->type() == MYSQL_TYPE_BIT && value->cmp_type() == STRING_RESULT) return 0;
  Type_handler_hybrid_field_type both(column->type_handler_for_comparison());
  if (both.aggregate_for_comparison(value->type_handler_for_comparison()) ||
      (both.cmp_type() == STRING_RESULT && !is_padded(*column)))
    return 0;
  THD *thd = column->table->in_use;
  // Storing the value has already raised whatever it has to say.
  const Silence silence(thd);
  return compare(thd, column, value, *both.type_handler());
}

bool may_scan_loosely(const THD *thd) {
  return thd->lex->current_select && thd->lex->current_select->with_sum_func;
}

bool loses_date(const Field *column, const Item *value) {
  return value && column->type() == MYSQL_TYPE_TIME && value->cmp_type() == TIME_RESULT &&
         value->field_type() != MYSQL_TYPE_TIME;
}

bool is_far_from(Field *column, Item *value) {
  THD *thd = column->table->in_use;
  const Silence silence(thd);
  if (column->type() == MYSQL_TYPE_TIMESTAMP) {
    MYSQL_TIME time;
    return !column->val_int() &&
           !value->get_date(thd, &time, Datetime::Options_cmp(thd)) && time.year > 1970;
  }
  return loses_date(column, value) &&
         std::llabs(column->val_datetime_packed(thd) - value->val_datetime_packed(thd)) >=
             kPackedSecond;
}

bool is_exact_key(Field *column, Item *constant) {
  // The JSON string "1" is stored as 1, and does not equal it.
  if (json::compares_as_json(constant)) return false;
  if (constant->save_in_field_no_warnings(column, true)) return false;
  const Item_result kind = kind_of(*column);
  /* Applications look a time up with the fraction that was dropped when they stored it,
  and an index finds it on stock and on MySQL 5.7 and 8.4. */
  if (kind == TIME_RESULT) return true;
  return (kind == INT_RESULT && constant->cmp_type() == INT_RESULT) ||
         !rounding_of(column, constant);
}

bool gives_exact_keys(Field *column, Item *expression) {
  if (json::compares_as_json(expression)) return false;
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
