// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "mariadb.h"
#include "sql_class.h"

#include <string>
#include <vector>

namespace outrider {

/** While it lives, constants can be converted for columns before the statement gets to
them. The session sees no warning from that, and keeps no other trace. */
class EarlyValues : private Internal_error_handler {
 public:
  explicit EarlyValues(THD &thd);
  EarlyValues(const EarlyValues &) = delete;
  EarlyValues &operator=(const EarlyValues &) = delete;
  ~EarlyValues() override;

  /** Each returns false if the item is not a simple constant, or does not convert. */
  bool text_of(Item &item, CHARSET_INFO &encoding, std::string &text);
  bool image_of(Item &item, Field &field, std::string &image);
  /** The field must have been moved out of its table's row buffer. It may become NULL. */
  bool store(Item &item, Field &field);

 private:
  bool handle_condition(THD *, uint, const char *, Sql_condition::enum_warning_level *,
                        const char *, Sql_condition **) override {
    m_has_warned = true;
    return true;
  }

  THD &m_thd;
  const Check_level_instant_set m_checks;
  const ha_rows m_cut_fields;
  bool m_has_warned = false;
};

/** Points some of a table's fields into a row buffer of their own, while it lives. */
class ScratchRow {
 public:
  ScratchRow(const TABLE &table, std::vector<Field *> fields);
  ScratchRow(const ScratchRow &) = delete;
  ScratchRow &operator=(const ScratchRow &) = delete;
  ~ScratchRow();

 private:
  std::vector<uchar> m_row;
  const std::vector<Field *> m_fields;
  const my_ptrdiff_t m_distance;
};

}  // namespace outrider
