// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "implied.h"

#include <vector>

#include "generated.h"
#include "mysql5/json/sql_value.h"
#include "silence.h"

namespace outrider {
namespace mysql5 {

namespace {

/** Storing a value may round or cut it, so no strict inequality follows. */
enum class Bound { kEqual, kAtLeast, kAtMost };

struct Operand {
  /** As the clause has it. */
  Item *expression;
  /** Holds its value. */
  Field *column;
  /** Whether the column holds a JSON expression's strings without their quotes. */
  bool is_unquoted;
};

/** Otherwise the column may have clipped or rounded a value to the other side of it. */
bool can_hold(const Field &column, const my_decimal &number) {
  if ((column.is_unsigned() && number.sign()) ||
      decimal_actual_fraction(&number) > column.decimals())
    return false;
  longlong whole;
  switch (column.real_type()) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
      return !decimal2longlong(&number, &whole) &&
             !((whole < 0 ? ~whole : whole) >>
               std::min(63U, 8 * column.pack_length() - !column.is_unsigned()));
    case MYSQL_TYPE_NEWDECIMAL:
      return decimal_intg(&number) + column.decimals() <=
             static_cast<const Field_new_decimal &>(column).precision;
    case MYSQL_TYPE_DOUBLE:
      return column.decimals() >= FLOATING_POINT_DECIMALS;
    default:
      return false;
  }
}

Item *number_for(THD *thd, const Field &column, Item *constant) {
  if (constant->cmp_type() != INT_RESULT && constant->cmp_type() != DECIMAL_RESULT)
    return nullptr;
  my_decimal buffer;
  const my_decimal *number = constant->val_decimal(&buffer);
  if (!number || !can_hold(column, *number)) return nullptr;
  return new (thd->mem_root) Item_decimal(thd, number);
}

Item *string_for(THD *thd, const Operand &operand, Bound bound, Item *constant) {
  const DTCollation &own = operand.expression->collation;
  CHARSET_INFO *const stored = operand.column->charset();
  const bool is_exact = own.collation->state & MY_CS_BINSORT;
  const bool decides = own.derivation < constant->collation.derivation ||
                       (is_exact && own.derivation == constant->collation.derivation);
  const bool is_json = json::is_json(operand.expression);
  const bool keeps_equality =
      is_exact && bound == Bound::kEqual && !(stored->state & MY_CS_NOPAD);
  if (constant->cmp_type() != STRING_RESULT ||
      operand.expression->cmp_type() != STRING_RESULT || is_json != operand.is_unquoted ||
      !decides || !(keeps_equality || (!is_json && own.collation == stored)))
    return nullptr;
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer, converted;
  const String *text = constant->val_str(&buffer);
  uint lost;
  if (!text || converted.copy(text, stored, &lost) || lost ||
      converted.numchars() >= operand.column->char_length() + (bound == Bound::kEqual))
    return nullptr;
  const char *kept = thd->strmake(converted.ptr(), converted.length());
  return kept ? new (thd->mem_root) Item_string(thd, kept, converted.length(), stored)
              : nullptr;
}

Item *date_for(THD *thd, const Operand &operand, Item *constant) {
  const enum_field_types type = operand.column->type();
  if ((type != MYSQL_TYPE_DATE && type != MYSQL_TYPE_DATETIME) ||
      operand.expression->field_type() != type ||
      operand.expression->decimals > operand.column->decimals())
    return nullptr;
  // The clause gives the warning itself.
  const Silence silence(thd);
  const Datetime time(thd, constant, Datetime::Options_cmp(thd));
  if (!time.is_valid_datetime()) return nullptr;
  return new (thd->mem_root) Item_datetime_literal(thd, &time, TIME_SECOND_PART_DIGITS);
}

/** A new item, since fixing a comparison may change its arguments for good.
@return null if the comparison says nothing about the column */
Item *literal_for(THD *thd, const Operand &operand, Bound bound, Item *constant) {
  if (!constant->can_eval_in_optimize() || json::is_json(constant)) return nullptr;
  switch (operand.column->cmp_type()) {
    case STRING_RESULT:
      return string_for(thd, operand, bound, constant);
    case TIME_RESULT:
      return date_for(thd, operand, constant);
    default:
      return operand.expression->cmp_type() == TIME_RESULT
                 ? nullptr
                 : number_for(thd, *operand.column, constant);
  }
}

class Implier {
 public:
  Implier(THD *thd, SELECT_LEX *select, bool splits_rows)
      : m_thd(thd), m_splits_rows(splits_rows) {
    for (const TABLE_LIST &each : select->leaf_tables) {
      const TABLE *table = each.table;
      // An outer join may give the expression a value where it makes the column NULL.
      if (!table || !table->vfield || table->maybe_null) continue;
      for (Field **column = table->vfield; *column; column++)
        if ((*column)->flags & PART_KEY_FLAG && !depends_on_settings(**column))
          m_indexed.push_back(*column);
    }
  }

  bool has_work() const { return m_splits_rows || !m_indexed.empty(); }

  /** Adds to `implied` conditions that all follow from the given one. */
  void follow(Item *condition, List<Item> *implied) {
    if (auto *junction = dynamic_cast<Item_cond *>(condition)) {
      if (junction->functype() == Item_func::COND_OR_FUNC)
        return follow_alternatives(junction, implied);
      if (junction->functype() != Item_func::COND_AND_FUNC) return;
      for (Item &part : *junction->argument_list()) follow(&part, implied);
    } else if (auto *test = dynamic_cast<Item_bool_func *>(condition)) {
      follow_test(test, implied);
    }
  }

 private:
  void follow_alternatives(Item_cond *alternatives, List<Item> *implied) {
    List<Item> each;
    for (Item &alternative : *alternatives->argument_list()) {
      List<Item> parts;
      follow(&alternative, &parts);
      if (parts.is_empty()) return;
      add(parts.elements == 1 ? parts.head()
                              : new (m_thd->mem_root) Item_cond_and(m_thd, parts),
          &each);
    }
    add(new (m_thd->mem_root) Item_cond_or(m_thd, each), implied);
  }

  void follow_test(Item_bool_func *test, List<Item> *implied) {
    Item **operands = test->arguments();
    switch (test->functype()) {
      case Item_func::EQ_FUNC:
        if (operands[0]->cols() > 1)
          return follow_rows(operands[0], operands[1], implied);
        return follow_both_ways(operands, Bound::kEqual, Bound::kEqual, implied);
      case Item_func::GT_FUNC:
      case Item_func::GE_FUNC:
        return follow_both_ways(operands, Bound::kAtLeast, Bound::kAtMost, implied);
      case Item_func::LT_FUNC:
      case Item_func::LE_FUNC:
        return follow_both_ways(operands, Bound::kAtMost, Bound::kAtLeast, implied);
      case Item_func::BETWEEN:
      case Item_func::IN_FUNC:
        if (!static_cast<Item_func_opt_neg *>(test)->negated) follow_list(test, implied);
        return;
      default:
        return;
    }
  }

  void follow_both_ways(Item **operands, Bound left, Bound right, List<Item> *implied) {
    add(bounded(generated_as(operands[0]), left, operands[1]), implied);
    add(bounded(generated_as(operands[1]), right, operands[0]), implied);
  }

  void follow_rows(Item *left, Item *right, List<Item> *implied) {
    if (!m_splits_rows || left->type() != Item::ROW_ITEM ||
        right->type() != Item::ROW_ITEM)
      return;
    for (uint i = 0; i < left->cols(); i++) {
      Item *one = left->element_index(i), *other = right->element_index(i);
      add(bounded(plain_column(one), Bound::kEqual, other), implied);
      add(bounded(plain_column(other), Bound::kEqual, one), implied);
    }
  }

  void follow_list(Item_bool_func *test, List<Item> *implied) {
    Item **operands = test->arguments();
    const Operand operand = generated_as(operands[0]);
    // These two compare JSON as text, or as a number.
    if (!operand.column || operand.is_unquoted) return;
    List<Item> list;
    const bool is_range = test->functype() == Item_func::BETWEEN;
    for (uint i = 1; i < test->argument_count(); i++) {
      Item *literal = literal_for(
          m_thd, operand, is_range ? Bound::kAtLeast : Bound::kEqual, operands[i]);
      if (!literal || list.push_back(literal, m_thd->mem_root)) return;
    }
    Item *column = read(operand.column);
    if (!column) return;
    if (is_range)
      add(new (m_thd->mem_root)
              Item_func_between(m_thd, column, list.head(), list.elem(1)),
          implied);
    else if (!list.push_front(column, m_thd->mem_root))
      add(new (m_thd->mem_root) Item_func_in(m_thd, list), implied);
  }

  Operand generated_as(Item *expression) const {
    const auto is_same = [&](Item *generated) {
      return generated->type() == Item::FUNC_ITEM &&
             generated->eq(expression->real_item(), true);
    };
    for (Field *column : m_indexed) {
      Item *generated = column->vcol_info->expr;
      if (is_same(generated)) return {expression, column, false};
      const Item_func *call = generated->get_item_func();
      if (call && !strcmp(call->func_name(), "json_unquote") &&
          is_same(call->arguments()[0]))
        return {expression, column, column->cmp_type() == STRING_RESULT};
    }
    return {expression, nullptr, false};
  }

  static Operand plain_column(Item *expression) {
    const auto *named = dynamic_cast<Item_field *>(expression->real_item());
    const bool is_own = named && named->type() == Item::FIELD_ITEM &&
                        !named->const_item() && named->field->flags & PART_KEY_FLAG;
    return {expression, is_own ? named->field : nullptr, false};
  }

  Item *bounded(const Operand &operand, Bound bound, Item *constant) {
    Item *literal =
        operand.column ? literal_for(m_thd, operand, bound, constant) : nullptr;
    Item *column = literal ? read(operand.column) : nullptr;
    if (!column) return nullptr;
    if (bound == Bound::kEqual)
      return new (m_thd->mem_root) Item_func_eq(m_thd, column, literal);
    if (bound == Bound::kAtLeast)
      return new (m_thd->mem_root) Item_func_ge(m_thd, column, literal);
    return new (m_thd->mem_root) Item_func_le(m_thd, column, literal);
  }

  /** Does what naming the column in the statement would have done. */
  Item *read(Field *column) {
    column->table->mark_column_with_deps(column);
    column->table->covering_keys.intersect(column->part_of_key);
    return new (m_thd->mem_root) Item_field(m_thd, column);
  }

  void add(Item *condition, List<Item> *list) {
    if (condition) list->push_back(condition, m_thd->mem_root);
  }

  THD *const m_thd;
  const bool m_splits_rows;
  std::vector<Field *> m_indexed;
};

}  // namespace

Item *with_implied_conditions(THD *thd, SELECT_LEX *select, Item *where,
                              bool splits_rows) {
  if (!is_57() || !where) return where;
  Implier implier(thd, select, splits_rows);
  List<Item> parts;
  if (implier.has_work()) implier.follow(where, &parts);
  if (parts.is_empty()) return where;

  auto *given = dynamic_cast<Item_cond_and *>(where);
  if (!given) parts.push_back(where, thd->mem_root);
  if (given)
    for (Item &part : *given->argument_list()) parts.push_back(&part, thd->mem_root);
  Item *whole = new (thd->mem_root) Item_cond_and(thd, parts);
  if (!whole) return where;
  whole->top_level_item();
  SELECT_LEX *const current = thd->lex->current_select;
  thd->lex->current_select = select;
  const bool failed = whole->fix_fields(thd, &whole) || thd->is_error();
  thd->lex->current_select = current;
  return failed ? where : whole;
}

}  // namespace mysql5
}  // namespace outrider
