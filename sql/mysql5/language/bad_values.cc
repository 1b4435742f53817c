// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "bad_values.h"

#include "generated.h"
#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

/** A replica does what its primary has done. */
bool is_strict(const THD *thd) {
  return thd->is_strict_mode() && !thd->lex->ignore && !thd->slave_thread;
}

bool deletes(const THD *thd) {
  return thd->lex->sql_command == SQLCOM_DELETE ||
         thd->lex->sql_command == SQLCOM_DELETE_MULTI;
}

bool writes(const THD *thd) {
  switch (thd->lex->sql_command) {
    case SQLCOM_UPDATE:
    case SQLCOM_UPDATE_MULTI:
    case SQLCOM_INSERT_SELECT:
    case SQLCOM_REPLACE_SELECT:
      return true;
    default:
      return deletes(thd);
  }
}

bool is_date(const Item *item) {
  const timestamp_type kind = item->type_handler()->mysql_timestamp_type();
  return kind == MYSQL_TIMESTAMP_DATE || kind == MYSQL_TIMESTAMP_DATETIME;
}

bool is_text(const Item *item) {
  return item->type_handler()->is_general_purpose_string_type();
}

bool is_number(const Item *item) {
  const Item_result kind = item->cmp_type();
  return (kind == INT_RESULT || kind == DECIMAL_RESULT || kind == REAL_RESULT) &&
         item->field_type() != MYSQL_TYPE_YEAR;
}

/** 5.7 compares a user variable as a date, whatever it holds. */
bool is_cheap_constant(Item *item) {
  return !dynamic_cast<Item_func_get_user_var *>(item) && item->can_eval_in_optimize() &&
         !item->with_subquery() && !item->with_sum_func();
}

/** @return the constant's text if no date can be made of it, and otherwise null */
const String *bad_date_in(THD *thd, Item *item, String *buffer) {
  if ((!is_text(item) && !is_number(item)) || !is_cheap_constant(item)) return nullptr;
  const String *text = item->val_str(buffer);
  if (!text) return nullptr;
  const Datetime::Options any_day(TIME_INVALID_DATES, TIME_FRAC_TRUNCATE);
  MYSQL_TIME_STATUS status;
  my_decimal digits;
  const Datetime date =
      is_text(item)
          ? Datetime(thd, &status, text->ptr(), text->length(), text->charset(), any_day)
          : Datetime(thd, &status.warnings, item->val_decimal(&digits), any_day);
  return date.is_valid_datetime() ? nullptr : text;
}

Item *in_the_form_of(THD *thd, const Item *constant, Item *date) {
  MEM_ROOT *memory = thd->mem_root;
  if (is_text(constant))
    return new (memory) Item_char_typecast(thd, date, -1, &my_charset_bin);
  Item *zero = new (memory) Item_int(thd, 0);
  return zero ? new (memory) Item_func_plus(thd, date, zero) : nullptr;
}

/** @return whether it is an error */
bool report(THD *thd, const String &text) {
  const bool is_error = is_strict(thd) && writes(thd);
  // In a strict routine a warning would be an error too.
  const myf level = is_error ? 0 : thd->abort_on_warning ? ME_NOTE : ME_WARNING;
  my_error(ER_TRUNCATED_WRONG_VALUE, level, "datetime", ErrConvString(&text).ptr());
  return is_error;
}

}  // namespace

bool is_blank_number(CHARSET_INFO *charset, const char *text, size_t length) {
  return is_57() && check_if_only_end_space(charset, text, text + length);
}

bool stops_delete(const THD *thd, unsigned warning) {
  return is_57() &&
         (warning == ER_TRUNCATED_WRONG_VALUE || warning == ER_DIVISION_BY_ZERO) &&
         thd->lex && deletes(thd) && is_strict(thd) &&
         // What cannot be rolled back is better finished.
         !thd->transaction->stmt.modified_non_trans_table &&
         !VirtualColumnSettings::is_in_definition();
}

bool compare_bad_date_as_text(THD *thd, Item_bool_rowready_func2 *comparison) {
  if (!is_57()) return false;
  Item **sides = comparison->arguments();
  const int date = is_date(sides[0]) ? 0 : 1;
  // What is changed there would be stored, or would stay for the next execution.
  if (!is_date(sides[date]) || thd->lex->is_ps_or_view_context_analysis() ||
      VirtualColumnSettings::is_in_definition())
    return false;
  StringBuffer<MAX_DATE_STRING_REP_LENGTH> buffer;
  const String *text = bad_date_in(thd, sides[1 - date], &buffer);
  if (!text) return false;
  if (report(thd, *text)) return true;

  // No date equals it. The optimizer sees that of NULL, and then reads no row.
  const bool is_never_true =
      comparison->functype() == Item_func::EQ_FUNC && comparison->is_top_level_item();
  Item *replacement = is_never_true ? new (thd->mem_root) Item_null(thd)
                                    : in_the_form_of(thd, sides[1 - date], sides[date]);
  if (!replacement || replacement->fix_fields_if_needed(thd, &replacement)) return true;
  thd->change_item_tree(&sides[is_never_true ? 1 - date : date], replacement);
  return false;
}

}  // namespace mysql5
}  // namespace outrider
