// SPDX-License-Identifier: GPL-2.0-only
// Clauses of CREATE TABLE and ALTER TABLE that need more than 5.7's syntax.
#pragma once

class Alter_info;
class Create_field;
class Item;
class THD;
class Virtual_column_info;
struct TABLE_SHARE;

namespace outrider {
namespace mysql5 {

/** 5.7 ignores a column's CHECK. Those stay that we write ourselves, so that a dump
loads: JSON_VALID, and IS NOT NULL on a virtual column.
@return the check that the column gets, or null */
Virtual_column_info *column_check(const Create_field &column, Virtual_column_info *given);

/** With no primary key, a unique key of NOT NULL columns takes its place, here and in
stock, and a virtual column cannot hold that place. Turns the NOT NULL of such a column
into a check. @return whether memory ran out */
bool keep_virtual_keys_secondary(THD *thd, Alter_info *definition);

/** Whether an earlier release let a virtual column take that place. */
bool has_virtual_primary_key(const TABLE_SHARE &table);
/** Logs the statement that repairs such a table. */
void warn_of_virtual_primary_key(const TABLE_SHARE &table);

/** In CREATE TABLE ... SELECT, a computed column that is NOT NULL has 0 or '' for a
default.
@return whether memory ran out */
bool give_default(THD *thd, Item *selected, Create_field *column);

}  // namespace mysql5
}  // namespace outrider
