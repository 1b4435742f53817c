// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "check.h"

#include "mysql5/json/column.h"
#include "mysql5/language/generated.h"

namespace outrider {
namespace mysql5 {

namespace {

/** Keeps the first warning or error, and passes none on. */
class FirstComplaint final : public Internal_error_handler {
 public:
  bool handle_condition(THD *, uint, const char *,
                        Sql_condition::enum_warning_level *level, const char *message,
                        Sql_condition **) override {
    if (m_text.empty() && *level != Sql_condition::WARN_LEVEL_NOTE) m_text = message;
    return true;
  }

  std::string take() {
    std::string text;
    text.swap(m_text);
    return text;
  }

 private:
  std::string m_text;
};

/** Empty for NULL. */
std::string value_of(Field *column) {
  if (column->is_null()) return "";
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer;
  const String *text = column->val_str(&buffer);
  return '=' + std::string(text->ptr(), text->length());
}

class RowCheck {
 public:
  RowCheck(const Check &check, const Object &object) : m_check(check), m_object(object) {}

  void scan(TABLE *table) {
    THD *thd = table->in_use;
    const Check_level_instant_set count_changes(thd, CHECK_FIELD_WARN);
    table->use_all_columns();
    thd->push_internal_handler(&m_complaint);
    int error = table->file->ha_rnd_init(true);
    while (!error && !(error = table->file->ha_rnd_next(table->record[0]))) {
      m_row++;
      m_complaint.take();
      for (Field **column = table->field; *column; column++) check_value(*column);
    }
    table->file->ha_index_or_rnd_end();
    if (error != HA_ERR_END_OF_FILE) table->file->print_error(error, MYF(0));
    thd->pop_internal_handler();
    if (error != HA_ERR_END_OF_FILE)
      m_check.report.refuse(m_complaint.take(),
                            "CHECK TABLE " + m_object.quoted_name() + ';');
  }

 private:
  void check_value(Field *column) {
    if (m_refused.count(column) ||
        !(column->vcol_info || column->type_handler() == binary_json))
      return;
    const std::string name = quoted(column->field_name.str);
    const std::string stored = column->stored_in_db() ? value_of(column) : "";
    std::string problem = m_complaint.take();
    if (!problem.empty())
      return refuse(
          column, problem,
          "UPDATE " + m_object.quoted_name() + " SET " + name + " = ...; (for that row)");
    if (!column->vcol_info) return;

    column->table->update_virtual_field(column, false);
    problem = m_complaint.take();
    const std::string alter = "ALTER TABLE " + m_object.quoted_name();
    if (!column->stored_in_db()) {
      if (!problem.empty())
        refuse(column, name + " cannot be computed: " + problem,
               alter + " DROP " + name + ';');
    } else if (value_of(column) != stored && !depends_on_settings(*column)) {
      StringBuffer<STRING_BUFFER_USUAL_SIZE> type;
      column->sql_type(type);
      refuse(column, name + " would be computed differently",
             alter + " MODIFY " + name + ' ' + type.c_ptr_safe() +
                 "; (it stops being generated)");
    }
  }

  void refuse(Field *column, const std::string &problem, const std::string &remedy) {
    m_refused.insert(column);
    m_check.report.refuse("in row " + std::to_string(m_row) + ": " + problem, remedy);
  }

  const Check &m_check;
  const Object &m_object;
  FirstComplaint m_complaint;
  std::set<const Field *> m_refused;
  uint64_t m_row = 0;
};

}  // namespace

void check_rows(const Check &check, TABLE *table, const Object &object) {
  RowCheck(check, object).scan(table);
}

}  // namespace mysql5
}  // namespace outrider
