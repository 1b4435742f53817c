// SPDX-License-Identifier: GPL-2.0-only
// Row events for 5.7's grant tables. Here mysql.user is a view of mysql.global_priv.
#pragma once

struct TABLE;
struct TABLE_LIST;
struct st_bitmap;

namespace outrider {
namespace mysql5 {

/** If a table map names 5.7's mysql.user, has the replica open mysql.global_priv. */
void redirect_accounts(TABLE_LIST *table, unsigned long columns);

/** Whether a table was opened in that way. */
bool takes_account_rows(const TABLE &table, unsigned long columns);

/** Our grant tables have wider columns. @return the slave_type_conversions for a table */
unsigned long long conversions_for(const TABLE &table, unsigned long long configured);

/** Applies the row at `row`, and sets `row_end`.
@param before, after the columns of each image, or null where the event has no such image
@return a handler's error, or 0 */
int apply_account_row(TABLE *table, const st_bitmap *before, const st_bitmap *after,
                      const unsigned char *row, const unsigned char *rows_end,
                      const unsigned char **row_end);

}  // namespace mysql5
}  // namespace outrider
