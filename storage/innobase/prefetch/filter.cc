// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "handle.h"

#include "filter.h"

namespace outrider {
namespace prefetch {

JoinColumn::JoinColumn(const Field &field)
    : m_field(&field),
      m_table(field.table),
      m_number(column_number(field)),
      m_form(field) {}

Filter::Filter(const Condition &condition)
    : m_kind(condition.kind),
      m_orders(condition.orders),
      m_constant(condition.constant),
      m_divisor(condition.divisor),
      m_remainder(condition.remainder) {
  for (const Condition &part : condition.parts) m_parts.emplace_back(part);
  if (condition.other) m_other = JoinColumn(*condition.other);
  if (!condition.column) return;
  m_column = JoinColumn(*condition.column);
  m_collation = condition.column->charset();
  m_is_padded = condition.column->real_type() == MYSQL_TYPE_STRING &&
                m_collation != &my_charset_bin;
  if (condition.is_image) {
    IntegerBuffer buffer{};
    const Value value = m_column.form().from_image(
        reinterpret_cast<const byte *>(condition.constant.data()), buffer);
    m_constant.assign(value.chars(), value.length);
  }
}

bool Filter::is_like(Value value) const {
  const char *text = value.chars();
  const size_t length =
      m_is_padded ? m_collation->lengthsp(text, value.length) : value.length;
  return !m_collation->wildcmp(text, text + length, m_constant.data(),
                               m_constant.data() + m_constant.size(), '\\', '_', '%');
}

int Filter::compare(const Value &value, const Value &other) const {
  if (m_kind == Condition::kLike) return !is_like(value);
  if (!m_divisor) return m_column.form().compare(value, other);
  const int64_t remainder = m_column.form().integer(value) % m_divisor;
  return (remainder > m_remainder) - (remainder < m_remainder);
}

bool Filter::may_pass(const TABLE *table, const Row &row, const Values &carried) const {
  const auto passes = [&](const Filter &part) {
    return part.may_pass(table, row, carried);
  };
  if (m_kind == Condition::kAll)
    return std::all_of(m_parts.begin(), m_parts.end(), passes);
  if (m_kind == Condition::kAny)
    return std::any_of(m_parts.begin(), m_parts.end(), passes);

  const Value value = m_column.in(table, row, carried);
  const Value other = m_other.id() ? m_other.in(table, row, carried)
                                   : Value(m_constant.data(), m_constant.size());
  if (!value.is_known() || !other.is_known()) return true;
  int order = 0;
  if (m_kind == Condition::kNull)
    order = !value.is_null();
  else if (value.is_null() || other.is_null())
    return false;
  else
    order = compare(value, other);
  return m_orders & (order < 0 ? Condition::kLess
                     : order   ? Condition::kGreater
                               : Condition::kEqual);
}

}  // namespace prefetch
}  // namespace outrider
