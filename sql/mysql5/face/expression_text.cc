// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "expression_text.h"

#include "version.h"

namespace outrider {
namespace mysql5 {

namespace {

thread_local bool is_showing;

}  // namespace

ShownExpressions::ShownExpressions() : m_was_showing(is_showing) {
  is_showing = shows_57;
}

ShownExpressions::~ShownExpressions() { is_showing = m_was_showing; }

bool gets_parentheses(const Item &expression) {
  if (!is_showing || expression.type() == Item::REF_ITEM ||
      expression.type() == Item::SUBSELECT_ITEM)
    return false;
  return expression.precedence() < NEG_PRECEDENCE ||
         expression.precedence() == COLLATE_PRECEDENCE ||
         dynamic_cast<const Item_func_case *>(&expression);
}

LEX_CSTRING shown_function(const LEX_CSTRING &name) {
  static const char *const kNames[][2] = {
      {"MOD", "%"}, {"lcase", "lower"}, {"ucase", "upper"}, {"octet_length", "length"}};
  if (!is_showing) return name;
  for (const auto &pair : kNames)
    if (!strcmp(name.str, pair[0])) return {pair[1], strlen(pair[1])};
  return name;
}

}  // namespace mysql5
}  // namespace outrider
