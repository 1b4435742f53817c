// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "sql_class.h"
#include "sql_cte.h"

#include "recursive_cte.h"

namespace outrider {

void free_recursive_ctes(const st_select_lex_unit *unit) {
  THD *const thd = current_thd;
  if (!thd || unit != &thd->lex->unit || !thd->is_error()) return;
  for (TABLE_LIST *table = thd->lex->query_tables; table; table = table->next_global) {
    if (!table->is_recursive_with_table()) continue;
    // Each call counts as one query. Those after the last do nothing.
    for (uint left = table->with->rec_outer_references; left; left--)
      table->with->spec->cleanup();
  }
}

}  // namespace outrider
