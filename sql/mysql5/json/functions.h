// SPDX-License-Identifier: GPL-2.0-only
// 5.7's JSON functions, built for the parser.
#pragma once

#include "type.h"

class Create_func;
class Item_sum;
struct st_mysql_const_lex_string;

namespace outrider {
namespace json {

/** @param stock upstream's builder for the name, or null
@return the builder that the parser should use, or null */
Create_func *builder_of(const st_mysql_const_lex_string &name, Create_func *stock);

// These return null if memory ran out.
Item *make_extract(THD *thd, Item *document, Item *path);
Item *make_unquote(THD *thd, Item *value);
Item *make_cast(THD *thd, Item *value);
/** JSON_OBJECTAGG, or with no name JSON_ARRAYAGG. */
Item_sum *make_aggregate(THD *thd, Item *name, Item *value);

}  // namespace json
}  // namespace outrider
