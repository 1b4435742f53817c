// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <string>
#include <vector>

#include "lookahead/condition.h"
#include "stored_form.h"

namespace outrider {
namespace prefetch {

/** A column of some table of a join. A follower finds its value in the record that it is
shown, or else among those that the lookup carries. */
class JoinColumn {
 public:
  JoinColumn() = default;
  explicit JoinColumn(const Field &field);

  /** Its number among carried values. */
  size_t id() const { return reinterpret_cast<size_t>(m_field); }
  bool is_in(const TABLE *table) const { return m_table == table; }
  const StoredForm &form() const { return m_form; }

  /** @param row  of `table` */
  Value in(const TABLE *table, const Row &row, const Values &carried) const {
    return is_in(table) ? row.column(m_number) : carried.column(id());
  }

  /** Only for the SQL layer's hooks, in which the column's table is sure to be open. */
  Value current(IntegerBuffer &buffer) const {
    return m_form.from_field(*m_field, buffer);
  }

 private:
  const Field *m_field = nullptr;
  const TABLE *m_table = nullptr;
  size_t m_number = 0;
  StoredForm m_form;
};

/** Tests a Condition on stored bytes. A value that is not known passes. */
class Filter {
 public:
  Filter() = default;
  explicit Filter(const Condition &condition);

  bool passes_all() const { return m_kind == Condition::kAll && m_parts.empty(); }
  bool may_pass(const TABLE *table, const Row &row, const Values &carried) const;

  template <class Visit>
  void for_each_column(const Visit &visit) const {
    for (const JoinColumn *column : {&m_column, &m_other})
      if (column->id()) visit(*column);
    for (const Filter &part : m_parts) part.for_each_column(visit);
  }

 private:
  bool is_like(Value value) const;
  int compare(const Value &value, const Value &other) const;

  Condition::Kind m_kind = Condition::kAll;
  unsigned m_orders = 0;
  JoinColumn m_column;
  JoinColumn m_other;
  std::string m_constant;
  int64_t m_divisor = 0;
  int64_t m_remainder = 0;
  /** For LIKE. */
  CHARSET_INFO *m_collation = nullptr;
  bool m_is_padded = false;
  std::vector<Filter> m_parts;
};

}  // namespace prefetch
}  // namespace outrider
