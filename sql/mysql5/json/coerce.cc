// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_time.h"

#include "coerce.h"

#include <cmath>

namespace outrider {
namespace json {

namespace {

void warn(const char *target, const char *source, bool is_out_of_range = false) {
  THD *thd = current_thd;
  push_warning_printf(thd, Sql_condition::WARN_LEVEL_WARN, is_out_of_range ? 3155 : 3156,
                      "%s JSON value for CAST to %s from column %s at row %lu",
                      is_out_of_range ? "Out of range" : "Invalid", target, source,
                      std::max(1UL, thd->get_stmt_da()->current_row_for_warning()));
}

bool is_integer(const Value &value) {
  return value.kind == Kind::kSigned || value.kind == Kind::kUnsigned ||
         value.kind == Kind::kBoolean;
}

/** A stored date or time is text too, but its first digits are not its value. */
bool is_spelled(const Value &value) {
  if (value.kind != Kind::kString) return value.kind == Kind::kDecimal;
  if (value.text.size() > MAX_DATETIME_FULL_WIDTH) return true;
  Value recovered = value;
  recover_time(&recovered);
  return !recovered.is_time();
}

char *end_of(const Value &value) {
  return const_cast<char *>(value.text.data()) + value.text.size();
}

}  // namespace

longlong to_integer(const Value &value, const char *source) {
  if (is_integer(value)) return value.integer;
  if (value.kind == Kind::kDouble) {
    const double limit = -double(LONGLONG_MIN);
    if (value.real >= -limit && value.real < limit) return longlong(rint(value.real));
    warn("INTEGER", source, true);
    return value.real < 0 ? LONGLONG_MIN : LONGLONG_MAX;
  }
  longlong number = 0;
  if (value.kind == Kind::kDecimal) {
    my_decimal buffer;
    const my_decimal *exact = to_decimal(value, source, &buffer);
    my_decimal2int(E_DEC_FATAL_ERROR, exact, !exact->sign(), &number);
    return number;
  }
  int error = MY_ERRNO_EDOM;
  char *end = end_of(value);
  if (is_spelled(value)) number = my_strtoll10(value.text.data(), &end, &error);
  if (error > 0 || end != end_of(value))
    warn("INTEGER", source, error == MY_ERRNO_ERANGE);
  return number;
}

double to_double(const Value &value, const char *source) {
  if (value.kind == Kind::kDouble) return value.real;
  if (value.kind == Kind::kUnsigned) return ulonglong2double(ulonglong(value.integer));
  if (is_integer(value)) return double(value.integer);
  int error = 0;
  char *end = end_of(value);
  const bool has_digits = is_spelled(value);
  const double number = has_digits ? my_strtod(value.text.data(), &end, &error) : 0;
  if (!has_digits || error || end != end_of(value)) warn("DOUBLE", source, error);
  return number;
}

my_decimal *to_decimal(const Value &value, const char *source, my_decimal *buffer) {
  int error = E_DEC_BAD_NUM;
  my_decimal_set_zero(buffer);
  if (is_integer(value)) {
    error = int2my_decimal(0, value.integer, value.kind == Kind::kUnsigned, buffer);
  } else if (value.kind == Kind::kDouble) {
    error = double2my_decimal(0, value.real, buffer);
  } else if (is_spelled(value)) {
    char *end = end_of(value);
    error = string2decimal(value.text.data(), buffer, &end);
    if (!error && end != end_of(value)) error = E_DEC_BAD_NUM;
    if (error == E_DEC_OVERFLOW) max_internal_decimal(buffer);
  }
  if (error) warn("DECIMAL", source, error == E_DEC_OVERFLOW);
  return buffer;
}

bool to_time(Value value, const char *source, MYSQL_TIME *time) {
  recover_time(&value);
  if (!value.is_time()) {
    warn("DATE/TIME/DATETIME/TIMESTAMP", source);
    set_zero_time(time, MYSQL_TIMESTAMP_ERROR);
    return true;
  }
  unpack_time(value.integer, time,
              value.kind == Kind::kDate   ? MYSQL_TIMESTAMP_DATE
              : value.kind == Kind::kTime ? MYSQL_TIMESTAMP_TIME
                                          : MYSQL_TIMESTAMP_DATETIME);
  return false;
}

bool takes_text(const Field &column) {
  return column.cmp_type() == STRING_RESULT || column.real_type() == MYSQL_TYPE_ENUM ||
         column.real_type() == MYSQL_TYPE_SET;
}

int store_converted(const Value &value, const char *source, Field *column) {
  // The optimizer stores values to look them up, and those may be of any kind.
  THD *thd = column->get_thd();
  const bool is_quiet = thd->count_cuted_fields == CHECK_FIELD_IGNORE;
  Dummy_error_handler ignore_warnings;
  if (is_quiet) thd->push_internal_handler(&ignore_warnings);
  MYSQL_TIME time;
  my_decimal buffer;
  int result;
  switch (column->cmp_type()) {
    case TIME_RESULT:
      result =
          to_time(value, source, &time) ? column->reset() | 1 : column->store_time(&time);
      break;
    case DECIMAL_RESULT:
      result = column->store_decimal(to_decimal(value, source, &buffer));
      break;
    case REAL_RESULT:
      result = column->store(to_double(value, source));
      break;
    default:
      const bool is_text = value.kind == Kind::kString || value.kind == Kind::kDecimal;
      const bool is_unsigned =
          is_text ? value.text[0] != '-' : value.kind == Kind::kUnsigned;
      result = column->store(to_integer(value, source), is_unsigned);
  }
  if (is_quiet) thd->pop_internal_handler();
  return result;
}

}  // namespace json
}  // namespace outrider
