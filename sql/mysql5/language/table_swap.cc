// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "table_swap.h"

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {
namespace {

bool is_replaced(const TABLE_LIST *old_name) {
  for (const TABLE_LIST *later = old_name->next_local->next_local; later;
       later = later->next_local->next_local)
    if (later->next_local->mdl_request.key.is_equal(&old_name->mdl_request.key))
      return true;
  return false;
}

bool is_write_locked(const MDL_key *key) {
  struct Search {
    const MDL_key *key;
    bool is_found;
  } search = {key, false};
  // mdl_iterate() does not pass on what the callback returns for a granted lock.
  mdl_iterate(
      [](MDL_ticket *ticket, void *argument, bool is_granted) {
        Search *search = static_cast<Search *>(argument);
        search->is_found |= is_granted &&
                            ticket->get_type() == MDL_SHARED_NO_READ_WRITE &&
                            ticket->get_key()->is_equal(search->key);
        return 0;
      },
      &search);
  return search.is_found;
}

bool acquire(THD *thd, const MDL_key &key, enum_mdl_type type,
             enum_mdl_duration duration) {
  MDL_request request;
  MDL_REQUEST_INIT_BY_KEY(&request, &key, type, duration);
  return thd->mdl_context.acquire_lock(&request, thd->variables.lock_wait_timeout);
}

/** Latch order: the backup lock, as in MySQL, and then the table. Stock asks for the
backup lock last, and would give up the table to the writers if a backup had begun. The
schema's lock comes later, because gh-ost would take a wait for it for the wait for the
table. */
bool acquire_first(THD *thd, const MDL_key &table) {
  DBUG_ASSERT(!thd->locked_tables_mode);
  return thd->has_read_only_protection() ||
         acquire(thd, MDL_key(MDL_key::BACKUP, "", ""), MDL_BACKUP_DDL, MDL_STATEMENT) ||
         acquire(thd, table, MDL_EXCLUSIVE, MDL_TRANSACTION);
}

}  // namespace

bool queue_for_swapped_table(THD *thd, TABLE_LIST *renames) {
  if (!is_57()) return false;
  for (const TABLE_LIST *name = renames; name; name = name->next_local->next_local)
    if (is_replaced(name) && is_write_locked(&name->mdl_request.key))
      return acquire_first(thd, name->mdl_request.key);
  return false;
}

}  // namespace mysql5
}  // namespace outrider
