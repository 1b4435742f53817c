// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "result_types.h"

#include <algorithm>

#include "version.h"

namespace outrider {
namespace mysql5 {

namespace {

/** Whether the item's type is one that somebody declared. */
bool is_declared(Item *item) {
  item = item->real_item();
  const Item::Type kind = item->type();
  if (dynamic_cast<Item_func_sp *>(item)) return true;
  // These hand on one of their arguments.
  if (dynamic_cast<Item_func_case_expression *>(item) ||
      dynamic_cast<Item_sum_hybrid *>(item)) {
    auto *choice = static_cast<Item_func_or_sum *>(item);
    Item **last = choice->arguments() + choice->argument_count() - 1;
    const bool has_conditions = !dynamic_cast<Item_func_coalesce *>(item) &&
                                !dynamic_cast<Item_func_ifnull *>(item);
    return std::all_of(has_conditions ? last : choice->arguments(), last + 1,
                       is_declared);
  }
  return kind != Item::FUNC_ITEM && kind != Item::COND_ITEM &&
         !dynamic_cast<Item_int *>(item) && !dynamic_cast<Item_exists_subselect *>(item);
}

}  // namespace

void widen_integer(THD *thd, Item *item, Send_field *description) {
  const Type_handler *const widened[] = {&type_handler_slonglong,
                                         &type_handler_ulonglong};
  if (shows_57 && thd->get_command() == COM_QUERY &&
      description->type_handler()->field_type() == MYSQL_TYPE_LONG && !is_declared(item))
    description->set_handler(widened[description->type_handler()->is_unsigned()]);
}

}  // namespace mysql5
}  // namespace outrider
