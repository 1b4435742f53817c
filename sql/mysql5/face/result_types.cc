// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "result_types.h"

#include <algorithm>
#include <bitset>

#include "version.h"

namespace outrider {
namespace mysql5 {

namespace {

/** Whether the item's type is one that somebody declared. */
bool is_declared(Item *item) {
  item = item->real_item();
  const Item::Type kind = item->type();
  if (dynamic_cast<Item_func_sp *>(item) || dynamic_cast<Item_return_int *>(item))
    return true;
  if (dynamic_cast<Item_param *>(item)) return false;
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

bool gets_wider(Item *item) {
  return item->field_type() == MYSQL_TYPE_LONG && !is_declared(item);
}

/** Of the result that this thread is sending. */
thread_local std::bitset<MAX_FIELDS> widened;

}  // namespace

bool remember_widths(List<Item> &columns) {
  if (!shows_57) return false;
  widened.reset();
  size_t place = 0;
  for (Item &column : columns)
    if (place < widened.size()) widened[place++] = gets_wider(&column);
  return true;
}

bool is_widened(const THD *thd, unsigned place) {
  // A cursor's rows come later, from a table, whose types are declared.
  return shows_57 && thd->get_command() != COM_STMT_FETCH && place < widened.size() &&
         widened[place];
}

void widen_integer(const THD *thd, unsigned place, Send_field *description) {
  const Type_handler *const wide[] = {&type_handler_slonglong, &type_handler_ulonglong};
  if (is_widened(thd, place))
    description->set_handler(wide[description->type_handler()->is_unsigned()]);
}

}  // namespace mysql5
}  // namespace outrider
