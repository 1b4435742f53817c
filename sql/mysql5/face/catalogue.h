// SPDX-License-Identifier: GPL-2.0-only
// SHOW CREATE TABLE and information_schema as 5.7 spells them.
#pragma once

#include "names.h"
#include "version.h"

class Field;
class String;
class THD;
class Table_ident;
class Virtual_column_info;
class partition_info;
struct TABLE;
struct TABLE_LIST;

namespace outrider {
namespace mysql5 {

/** Turns a current_timestamp() that ends the text into CURRENT_TIMESTAMP. */
void spell_current_time(String *text);

/** 5.7 puts a generated column's operation in parentheses. */
void print_generated(Virtual_column_info *expression, String *text);

/** In a comment that names a release, and without needless quotes.
@return whether memory ran out */
bool append_partitions(THD *thd, partition_info *partitions, bool has_options,
                       String *text);

/** 5.7 gives a generated column no default, and a BLOB or a TEXT no DEFAULT NULL. */
bool hides_default(const Field &column);

/** Call it for each row of information_schema, before the row is stored. */
void respell_row(TABLE *table);

/** Points a read of performance_schema's variables or status at information_schema's,
which are there even while performance_schema is off. */
void redirect_table(THD *thd, Table_ident *table);

/** Those tables have their names as SHOW has them, and not in capitals. */
bool is_redirected(const TABLE_LIST &table);

}  // namespace mysql5
}  // namespace outrider
