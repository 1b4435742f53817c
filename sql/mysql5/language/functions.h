// SPDX-License-Identifier: GPL-2.0-only
// 5.7's expressions, built for the parser.
#pragma once

class Item;
class THD;
class Type_handler;
template <typename T>
class List;
struct st_mysql_const_lex_string;

namespace outrider {
namespace mysql5 {

/** column->path, or with unquotes column->>path. */
Item *json_arrow(THD *thd, Item *column, Item *path, bool unquotes);

/** @return the type of CAST(... AS JSON), or null if this names another */
const Type_handler *json_cast(const char *type);

/** @return ANY_VALUE(), or null if this is not a call of it */
Item *any_value(THD *thd, const st_mysql_const_lex_string &name, List<Item> *arguments);

/** COMPRESSION and ENCRYPTION='N', which 5.7's dumps have. Warns if it drops something.
@return whether CREATE TABLE goes on without this option */
bool drops_table_option(THD *thd, const char *name, const char *value);

}  // namespace mysql5
}  // namespace outrider
