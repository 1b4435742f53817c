// SPDX-License-Identifier: GPL-2.0-only
/* 5.7 prints each operation of a view or a generated column in parentheses, and tools
that compare schemas compare that text. What the server stores stays as MariaDB prints it.
*/
#pragma once

#include "m_string.h"

class Item;

namespace outrider {
namespace mysql5 {

/** While it lives, this thread prints expressions for a client. */
class ShownExpressions {
 public:
  ShownExpressions();
  ShownExpressions(const ShownExpressions &) = delete;
  ShownExpressions &operator=(const ShownExpressions &) = delete;
  ~ShownExpressions();

 private:
  const bool m_was_showing;
};

bool gets_parentheses(const Item &expression);

LEX_CSTRING shown_function(const LEX_CSTRING &name);

}  // namespace mysql5
}  // namespace outrider
