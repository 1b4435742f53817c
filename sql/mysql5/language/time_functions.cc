// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "time_functions.h"

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

class WholeSeconds final : public Item_func_time_to_sec {
 public:
  using Item_func_time_to_sec::Item_func_time_to_sec;

  bool fix_length_and_dec(THD *) override {
    fix_length_and_dec_generic(0);
    return false;
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<WholeSeconds>(thd, this);
  }
};

class AllHours final : public Item_extract {
 public:
  using Item_extract::Item_extract;

  bool fix_length_and_dec(THD *thd) override {
    if (Item_extract::fix_length_and_dec(thd)) return true;
    // The third digit of the hours.
    if (is_of_time()) max_length++;
    return false;
  }

  longlong val_int() override {
    if (!is_of_time() || !divisor()) return Item_extract::val_int();
    const Time time(current_thd, args[0]);
    null_value = !time.is_valid_time();
    if (null_value) return 0;
    const MYSQL_TIME &parts = *time.get_mysql_time();
    const auto digits =
        longlong(TIME_to_ulonglong_time(&parts) * 1000000 + parts.second_part);
    return (parts.neg ? -digits : digits) / divisor();
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<AllHours>(thd, this);
  }

 private:
  bool is_of_time() const {
    // Text may have a date, which matters only to a unit with days.
    const bool has_days =
        int_type >= INTERVAL_DAY_HOUR && int_type <= INTERVAL_DAY_SECOND;
    return args[0]->field_type() == MYSQL_TYPE_TIME ||
           (args[0]->cmp_type() == STRING_RESULT && !has_days &&
            int_type != INTERVAL_DAY_MICROSECOND && divisor());
  }

  /** What cuts hhhmmssffffff down to the unit, or 0 if the unit has no hours. */
  longlong divisor() const {
    switch (int_type) {
      case INTERVAL_HOUR:
      case INTERVAL_DAY_HOUR:
        return 10000000000;
      case INTERVAL_HOUR_MINUTE:
      case INTERVAL_DAY_MINUTE:
        return 100000000;
      case INTERVAL_HOUR_SECOND:
      case INTERVAL_DAY_SECOND:
        return 1000000;
      case INTERVAL_HOUR_MICROSECOND:
      case INTERVAL_DAY_MICROSECOND:
        return 1;
      default:
        return 0;
    }
  }
};

bool parses_partition_function(const LEX &statement) {
  if (!statement.part_info) return false;
  const SELECT_LEX *select = statement.current_select;
  // The parser marks only the function of LIST.
  return !select || select->parsing_place == NO_MATTER ||
         select->parsing_place == IN_PART_FUNC;
}

/** A row must lie in the partition where stock would look for it. */
bool means_57s(const THD *thd) {
  return is_57() && !parses_partition_function(*thd->lex);
}

}  // namespace

Item *time_to_sec(THD *thd, Item *time) {
  if (means_57s(thd)) return new (thd->mem_root) WholeSeconds(thd, time);
  return new (thd->mem_root) Item_func_time_to_sec(thd, time);
}

Item *extract(THD *thd, interval_type unit, Item *source) {
  if (means_57s(thd)) return new (thd->mem_root) AllHours(thd, unit, source);
  return new (thd->mem_root) Item_extract(thd, unit, source);
}

}  // namespace mysql5
}  // namespace outrider
