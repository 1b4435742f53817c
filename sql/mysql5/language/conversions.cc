// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "conversions.h"

#include <algorithm>

namespace outrider {
namespace mysql5 {

namespace {

static_assert(DECIMAL_MAX_SCALE == 38, "largest_scale() gives stock's outside 5.7 mode");

/** It rounds a time, and a negative number wraps around as a negative integer does. */
template <typename Stock>
class IntegerCast final : public Stock {
 public:
  using Stock::Stock;

  longlong val_int() override {
    Item *value = this->args[0];
    if (value->cmp_type() == TIME_RESULT) return of_time(value);
    if (value->cmp_type() != REAL_RESULT || !this->unsigned_flag) return Stock::val_int();
    const double real = value->val_real();
    this->null_value = value->null_value;
    return typename Stock::Converter_double_to_longlong(real, real >= 0).result();
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<IntegerCast>(thd, this);
  }

 private:
  longlong of_time(Item *value) {
    THD *thd = current_thd;
    int warnings = 0;
    if (value->field_type() == MYSQL_TYPE_TIME) {
      Time time(thd, value);
      this->null_value = !time.is_valid_time();
      return time.round(0, &warnings).to_longlong();
    }
    Datetime time(thd, value, Datetime::Options(TIME_CONV_NONE, thd));
    this->null_value = !time.is_valid_datetime();
    const longlong cut = time.to_longlong();
    if (value->field_type() == MYSQL_TYPE_DATE) return cut / 1000000;
    return time.round(thd, 0, &warnings).is_valid_datetime() ? time.to_longlong() : cut;
  }
};

/** Bytes that are no text give NULL, by which people find them, and not question marks.
 */
class Conversion final : public Item_func_conv_charset {
 public:
  using Item_func_conv_charset::Item_func_conv_charset;

  bool fix_length_and_dec(THD *thd) override {
    if (checks_bytes()) set_maybe_null();
    return Item_func_conv_charset::fix_length_and_dec(thd);
  }

  String *val_str(String *buffer) override {
    if (!checks_bytes()) return Item_func_conv_charset::val_str(buffer);
    const String *bytes = args[0]->val_str(&m_bytes);
    null_value =
        !bytes || buffer->copy(bytes->ptr(), bytes->length(), collation.collation);
    return null_value ? nullptr : check_well_formed_result(buffer);
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<Conversion>(thd, this);
  }

 private:
  bool checks_bytes() const {
    return args[0]->collation.collation == &my_charset_bin &&
           collation.collation->mbminlen == 1 && collation.collation->mbmaxlen > 1;
  }

  String m_bytes;
};

bool has_date(const Item *item) {
  return item->cmp_type() == TIME_RESULT && item->field_type() != MYSQL_TYPE_TIME;
}

bool is_text(const Item *item) {
  return item->cmp_type() == STRING_RESULT && item->field_type() != MYSQL_TYPE_NULL &&
         item->type_handler()->is_general_purpose_string_type();
}

/** Among dates and texts, it gives the chosen argument as it was written. MariaDB's would
cut a text's time of day to fit a DATE. */
template <typename Stock, int kSign>
class Extreme final : public Stock {
 public:
  using Stock::Stock;

  bool fix_length_and_dec(THD *thd) override {
    Item **first = this->args, **end = first + this->arg_count;
    m_is_mixed = std::any_of(first, end, has_date) && std::any_of(first, end, is_text) &&
                 std::all_of(first, end,
                             [](Item *item) { return has_date(item) || is_text(item); });
    if (!m_is_mixed) return Stock::fix_length_and_dec(thd);
    this->set_handler(&type_handler_varchar);
    this->set_maybe_null();
    return this->aggregate_attributes_string(this->func_name_cstring(), first,
                                             this->arg_count);
  }

  String *val_str(String *chosen) override {
    if (!m_is_mixed) return Stock::val_str(chosen);
    StringBuffer<MAX_DATE_STRING_REP_LENGTH> buffer;
    for (uint i = 0; i < this->arg_count; i++) {
      const String *text = this->args[i]->val_str(&buffer);
      this->null_value =
          !text || ((!i || kSign * order(*text, *chosen) > 0) && chosen->copy(*text));
      if (this->null_value) return nullptr;
    }
    return chosen;
  }

  longlong val_int() override {
    return m_is_mixed ? as_date().to_longlong() : Stock::val_int();
  }
  double val_real() override {
    return m_is_mixed ? as_date().to_double() : Stock::val_real();
  }
  my_decimal *val_decimal(my_decimal *buffer) override {
    return m_is_mixed ? as_date().to_decimal(buffer) : Stock::val_decimal(buffer);
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<Extreme>(thd, this);
  }

 private:
  static Datetime date_in(const String &text) {
    MYSQL_TIME_STATUS status;
    return {current_thd,    &status,
            text.ptr(),     text.length(),
            text.charset(), Datetime::Options(TIME_INVALID_DATES, TIME_FRAC_TRUNCATE)};
  }

  Datetime as_date() {
    StringBuffer<MAX_DATE_STRING_REP_LENGTH> buffer;
    const String *text = val_str(&buffer);
    const Datetime date = text ? date_in(*text) : Datetime();
    this->null_value = !date.is_valid_datetime();
    return date;
  }

  int order(const String &one, const String &other) const {
    const Datetime left = date_in(one), right = date_in(other);
    if (left.is_valid_datetime() && right.is_valid_datetime())
      return my_time_compare(left.get_mysql_time(), right.get_mysql_time());
    return sortcmp(&one, &other, this->collation.collation);
  }

  bool m_is_mixed = false;
};

template <typename Stock, typename Ours, typename... Arguments>
Item *for_the_mode(THD *thd, Arguments &&...arguments) {
  if (is_57()) return new (thd->mem_root) Ours(thd, arguments...);
  return new (thd->mem_root) Stock(thd, arguments...);
}

}  // namespace

Item *cast_to_integer(THD *thd, Item *value, bool is_unsigned) {
  return is_unsigned
             ? for_the_mode<Item_func_unsigned, IntegerCast<Item_func_unsigned>>(thd,
                                                                                 value)
             : for_the_mode<Item_func_signed, IntegerCast<Item_func_signed>>(thd, value);
}

Item *convert_using(THD *thd, Item *text, CHARSET_INFO *charset) {
  return for_the_mode<Item_func_conv_charset, Conversion>(thd, text, charset);
}

Item *greatest(THD *thd, List<Item> &arguments) {
  return for_the_mode<Item_func_max, Extreme<Item_func_max, 1>>(thd, arguments);
}

Item *least(THD *thd, List<Item> &arguments) {
  return for_the_mode<Item_func_min, Extreme<Item_func_min, -1>>(thd, arguments);
}

}  // namespace mysql5
}  // namespace outrider
