// SPDX-License-Identifier: GPL-2.0-only
// 5.7's expressions, built for the parser.
#pragma once

class Item;
class engine_option_value;
class THD;
class Type_handler;
template <typename T>
class List;
struct st_mysql_const_lex_string;

namespace outrider {
namespace mysql5 {

/** column->path, or with unquotes column->>path. */
Item *json_arrow(THD *thd, Item *column, Item *path, bool unquotes);

/** The type in CAST(... AS JSON). */
extern const Type_handler *const json_cast;

/** @return ANY_VALUE(), or null if this is not a call of it */
Item *any_value(THD *thd, const st_mysql_const_lex_string &name, List<Item> *arguments);

/** A name in a routine that is no variable. 5.7 objects only if it comes to that
 * statement. */
Item *unknown_name(THD *thd, const st_mysql_const_lex_string &name);

/** COMPRESSION and ENCRYPTION='N', which 5.7's dumps have. Warns if that changes the
 * table. */
void drop_if_only_mysqls(THD *thd, engine_option_value *option);

}  // namespace mysql5
}  // namespace outrider
