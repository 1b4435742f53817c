// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include <algorithm>

#include "condition.h"
#include "early_values.h"

namespace outrider {

namespace {

/** Testing a longer list one by one would cost more than the join's own search. */
constexpr unsigned kLongestList = 32;
constexpr unsigned kLess = Condition::kLess, kEqual = Condition::kEqual,
                   kGreater = Condition::kGreater;

unsigned mirrored(unsigned orders) {
  return (orders & kEqual) | (orders & kLess ? kGreater : 0) |
         (orders & kGreater ? kLess : 0);
}

bool is_text(const Field &field) {
  return field.type_handler()->is_general_purpose_string_type();
}

/** Drops what is always true from a conjunction; one such part decides a disjunction. */
Condition combined(Condition::Kind kind, std::vector<Condition> parts) {
  Condition result;
  for (Condition &part : parts) {
    if (part.is_true() && kind == Condition::kAny) return {};
    if (!part.is_true()) result.parts.push_back(std::move(part));
  }
  if (result.parts.size() == 1) return std::move(result.parts[0]);
  if (!result.parts.empty()) result.kind = kind;
  return result;
}

class Translator {
 public:
  Translator(const TABLE &table, const std::function<bool(const TABLE &)> &is_known)
      : m_table(table), m_is_known(is_known), m_early(*table.in_use) {}

  Condition translate(Item *item) {
    item = item->real_item();
    if (item->type() == Item::COND_ITEM)
      return translate_list(*static_cast<Item_cond *>(item));
    auto *test = dynamic_cast<Item_bool_func *>(item);
    if (!test) return {};
    Item_bool_func &function = *test;
    Item **arguments = function.arguments();
    switch (function.functype()) {
      case Item_func::TRIG_COND_FUNC:
        return translate(arguments[0]);
      case Item_func::EQ_FUNC:
        return compare(function, arguments[0], kEqual, arguments[1]);
      case Item_func::NE_FUNC:
        return compare(function, arguments[0], kLess | kGreater, arguments[1]);
      case Item_func::LT_FUNC:
        return compare(function, arguments[0], kLess, arguments[1]);
      case Item_func::LE_FUNC:
        return compare(function, arguments[0], kLess | kEqual, arguments[1]);
      case Item_func::GT_FUNC:
        return compare(function, arguments[0], kGreater, arguments[1]);
      case Item_func::GE_FUNC:
        return compare(function, arguments[0], kGreater | kEqual, arguments[1]);
      case Item_func::ISNULL_FUNC:
        return is_null(arguments[0], kEqual);
      case Item_func::ISNOTNULL_FUNC:
        return is_null(arguments[0], kGreater);
      case Item_func::BETWEEN:
        return between(static_cast<Item_func_opt_neg &>(function));
      case Item_func::IN_FUNC:
        return in_list(static_cast<Item_func_opt_neg &>(function));
      case Item_func::LIKE_FUNC:
        return like(static_cast<Item_func_like &>(function));
      default:
        return {};
    }
  }

 private:
  Condition translate_list(Item_cond &list) {
    const bool is_and = list.functype() == Item_func::COND_AND_FUNC;
    if (!is_and && list.functype() != Item_func::COND_OR_FUNC) return {};
    std::vector<Condition> parts;
    for (Item &part : *list.argument_list()) {
      // A correlated subquery is run for rows that the later parts reject.
      if (is_and && part.with_subquery() && subquery_depends_on_row(part)) break;
      parts.push_back(translate(&part));
    }
    return combined(is_and ? Condition::kAll : Condition::kAny, std::move(parts));
  }

  static bool subquery_depends_on_row(Item &item) {
    if (item.type() == Item::SUBSELECT_ITEM)
      return static_cast<Item_subselect &>(item).is_correlated;
    if (item.type() != Item::FUNC_ITEM) return item.with_subquery() && !item.const_item();
    const auto &function = static_cast<Item_func &>(item);
    return std::any_of(
        function.arguments(), function.arguments() + function.argument_count(),
        [](Item *argument) { return subquery_depends_on_row(*argument->real_item()); });
  }

  Field *column(Item *item) const {
    Field *field = as_field(item);
    if (!field || !has_plain_bytes(*field)) return nullptr;
    if (field->table == &m_table) return field;
    return !(field->flags & BLOB_FLAG) && m_is_known && m_is_known(*field->table)
               ? field
               : nullptr;
  }

  /** Text is compared in the column's collation, or not at all. */
  static bool has_own_order(const Item_bool_func &function, const Field &field,
                            unsigned orders) {
    if (is_text(field)) return function.compare_collation() == field.charset();
    const bool is_equality = orders == kEqual || orders == (kLess | kGreater);
    return field.cmp_type() != STRING_RESULT || is_equality;
  }

  Condition compare(const Item_bool_func &function, Item *left, unsigned orders,
                    Item *right) {
    if (left->real_item()->type() == Item::FUNC_ITEM)
      if (auto *modulo = dynamic_cast<Item_func_mod *>(left->real_item()))
        return compare_remainder(*modulo, orders, *right);
    Field *field = column(left);
    if (!field)
      return column(right) ? compare(function, right, mirrored(orders), left)
                           : Condition();
    if (!has_own_order(function, *field, orders)) return {};
    Condition result;
    result.kind = Condition::kCompare;
    result.column = field;
    result.orders = orders;
    result.other = column(right);
    result.is_image = !result.other && !is_text(*field);
    bool is_usable = false;
    if (result.other)
      is_usable = is_text(*field) ? is_text(*result.other) &&
                                        result.other->charset() == field->charset()
                                  : field->eq_def(result.other);
    else if (result.is_image)
      is_usable = m_early.image_of(*right, *field, result.constant);
    else
      is_usable = m_early.text_of(*right, *field->charset(), result.constant);
    return is_usable ? result : Condition();
  }

  /** A common way to sample rows, or to share them among workers. */
  Condition compare_remainder(const Item_func &modulo, unsigned orders,
                              Item &remainder) const {
    const auto is_integer = [](Item &item) {
      return item.basic_const_item() && item.cmp_type() == INT_RESULT;
    };
    Item &divisor = *modulo.arguments()[1];
    Condition result;
    const Field *field = column(modulo.arguments()[0]);
    if (!field || field->cmp_type() != INT_RESULT || field->type() == MYSQL_TYPE_YEAR ||
        !is_integer(divisor) || !is_integer(remainder) || divisor.val_int() <= 0)
      return result;
    result.kind = Condition::kCompare;
    result.column = field;
    result.divisor = divisor.val_int();
    result.remainder = remainder.val_int();
    result.orders = orders;
    return result;
  }

  Condition is_null(Item *item, unsigned orders) const {
    Condition result;
    // For a date that cannot be NULL, the test means zero.
    if (!column(item) || !column(item)->real_maybe_null()) return result;
    result.kind = Condition::kNull;
    result.column = column(item);
    result.orders = orders;
    return result;
  }

  Condition between(const Item_func_opt_neg &function) {
    Item **arguments = function.arguments();
    const bool is_outside = function.negated;
    return combined(is_outside ? Condition::kAny : Condition::kAll,
                    {compare(function, arguments[0],
                             is_outside ? kLess : kGreater | kEqual, arguments[1]),
                     compare(function, arguments[0],
                             is_outside ? kGreater : kLess | kEqual, arguments[2])});
  }

  Condition in_list(const Item_func_opt_neg &function) {
    Item **arguments = function.arguments();
    if (function.argument_count() > kLongestList + 1) return {};
    std::vector<Condition> parts;
    for (unsigned i = 1; i < function.argument_count(); i++)
      parts.push_back(compare(function, arguments[0],
                              function.negated ? kLess | kGreater : kEqual,
                              arguments[i]));
    return combined(function.negated ? Condition::kAll : Condition::kAny,
                    std::move(parts));
  }

  Condition like(const Item_func_like &function) {
    Condition result;
    const Field *field = column(function.arguments()[0]);
    if (!field || !is_text(*field) || !has_own_order(function, *field, kEqual) ||
        function.escape != '\\' ||
        !m_early.text_of(*function.arguments()[1], *field->charset(), result.constant))
      return {};
    result.kind = Condition::kLike;
    result.column = field;
    result.orders = function.get_negated() ? kGreater : kEqual;
    return result;
  }

  const TABLE &m_table;
  const std::function<bool(const TABLE &)> &m_is_known;
  EarlyValues m_early;
};

}  // namespace

Field *as_field(Item *item) {
  item = item->real_item();
  // IN keeps its left side in a cache.
  if (item->type() == Item::CACHE_ITEM && static_cast<Item_cache *>(item)->get_example())
    return as_field(static_cast<Item_cache *>(item)->get_example());
  if (item->type() != Item::FIELD_ITEM) return nullptr;
  Field *field = static_cast<Item_field *>(item)->field;
  // For a BEFORE trigger, the item has a copy whose NULL bit is outside the row buffer.
  return field && field->table->triggers ? field->table->field[field->field_index]
                                         : field;
}

bool has_plain_bytes(const Field &field) {
  return field.stored_in_db() && !field.compression_method() &&
         field.type() != MYSQL_TYPE_BIT && field.type() != MYSQL_TYPE_GEOMETRY &&
         field.type() != MYSQL_TYPE_NULL;
}

Condition condition_on(const TABLE &table, Item *where,
                       const std::function<bool(const TABLE &)> &is_known) {
  return where ? Translator(table, is_known).translate(where) : Condition();
}

Condition condition_of_change(const TABLE &table) {
  LEX &statement = *table.in_use->lex;
  const bool is_its_own = (statement.sql_command == SQLCOM_UPDATE ||
                           statement.sql_command == SQLCOM_DELETE) &&
                          statement.query_tables &&
                          statement.query_tables->table == &table;
  return condition_on(table, is_its_own ? statement.first_select_lex()->where : nullptr);
}

}  // namespace outrider
