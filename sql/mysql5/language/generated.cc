// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "sql_locale.h"
#include "tztime.h"

#include "generated.h"

#include "stock_text.h"
#include "upstream_server.h"

namespace outrider {
namespace mysql5 {

namespace {

const sql_mode_t kValueModes = MODE_PAD_CHAR_TO_FULL_LENGTH |
                               MODE_NO_UNSIGNED_SUBTRACTION | MODE_NO_ZERO_DATE |
                               MODE_NO_ZERO_IN_DATE | MODE_INVALID_DATES;

Settings at_start;
std::atomic<bool> is_remembered;

Settings settings_of(const system_variables &variables) {
  return {variables.time_zone, variables.lc_time_names, variables.sql_mode & kValueModes,
          variables.default_week_format, unsigned(variables.div_precincrement)};
}

Settings start_settings() {
  return is_remembered ? at_start : settings_of(global_system_variables);
}

void apply(const Settings &settings, system_variables *variables) {
  variables->time_zone = settings.time_zone;
  variables->lc_time_names = settings.locale;
  variables->sql_mode = (variables->sql_mode & ~kValueModes) | settings.sql_mode;
  variables->default_week_format = settings.week_format;
  variables->div_precincrement = settings.division_digits;
}

bool is_virtual(const Virtual_column_info *expression) {
  return expression && (expression->get_vcol_type() == VCOL_GENERATED_VIRTUAL ||
                        expression->get_vcol_type() == VCOL_GENERATED_VIRTUAL_INDEXED);
}

/** Upstream has no flag for div_precision_increment. */
bool divides(Item *expression) {
  const Item_func *call = expression->get_item_func();
  return call && (!strcmp(call->func_name(), "/") ||
                  std::any_of(call->arguments(),
                              call->arguments() + call->argument_count(), divides));
}

template <typename Change>
void change_text(String *buffer, size_t start, Change change) {
  if (!is_57()) return;
  const std::string text = change({buffer->ptr() + start, buffer->length() - start});
  buffer->length(start);
  buffer->append(text.data(), text.size(), buffer->charset());
}

}  // namespace

unsigned flags_of_function(const char *name, unsigned flags) {
  const bool is_function = name && !(flags & VCOL_FIELD_REF);
  return is_57() && is_function && flags & VCOL_SESSION_FUNC && !reads_only_settings(name)
             ? flags | VCOL_TIME_FUNC
             : flags;
}

unsigned without_settings(unsigned flags) {
  return is_57() ? flags & ~VCOL_SESSION_FUNC : flags;
}

bool depends_on_settings(const Field &column) {
  if (column.type() == MYSQL_TYPE_TIMESTAMP) return true;
  if (!column.vcol_info) return false;
  if (column.vcol_info->flags & VCOL_SESSION_FUNC) return true;
  Item *expression = column.vcol_info->expr;
  if (expression->value_depends_on_sql_mode() || divides(expression)) return true;
  List<Item_field> sources;
  expression->walk(&Item::collect_item_field_processor, 0, &sources);
  for (const Item_field &source : sources)
    if (depends_on_settings(*source.field)) return true;
  return false;
}

bool keeps_stored_value(const Field &column) {
  return reads_old_tables && column.stored_in_db();
}

bool trusts_stored_value(const Field &column) { return is_57() && column.stored_in_db(); }

void make_readable_by_stock(String *definitions, size_t start) {
  change_text(definitions, start, [](const std::string &text) {
    const Settings settings = start_settings();
    const String *zone = settings.time_zone->get_name();
    return stock_text(text, {{zone->ptr(), zone->length()},
                             upstream::name_of(*settings.locale),
                             std::to_string(settings.week_format)});
  });
}

void restore_own_text(String *definition, size_t start) {
  change_text(definition, start, own_text);
}

void remember_start_settings() {
  at_start = settings_of(global_system_variables);
  is_remembered = true;
}

thread_local unsigned VirtualColumnSettings::depth;

bool VirtualColumnSettings::indexes_virtual_column(const TABLE &table) {
  if (!table.s->virtual_fields) return false;
  for (Field **column = table.field; *column; column++)
    if ((*column)->flags & PART_KEY_FLAG && is_virtual((*column)->vcol_info)) return true;
  return false;
}

void VirtualColumnSettings::choose(const Virtual_column_info *expression) {
  if (is_virtual(expression) == m_is_switched) return;
  if (!m_is_switched) m_sessions = settings_of(m_thd->variables);
  apply(m_is_switched ? m_sessions : start_settings(), &m_thd->variables);
  m_is_switched = !m_is_switched;
}

}  // namespace mysql5
}  // namespace outrider
