// SPDX-License-Identifier: GPL-2.0-only
#define MYSQL_SERVER
#include "handle.h"

#include "rem0cmp.h"

#include "stored_form.h"

namespace outrider {
namespace prefetch {

/** Stored integers have it flipped, so that they sort as bytes. */
static constexpr byte kSignBit = 0x80;

Value stored_integer(const byte *image, size_t length, bool is_unsigned,
                     IntegerBuffer &into) {
  if (!length || length > sizeof into.bytes) return {};
  std::reverse_copy(image, image + length, into.bytes);
  if (!is_unsigned) into.bytes[0] ^= kSignBit;
  return {into.bytes, length};
}

StoredForm::StoredForm(const Field &field) : m_length(field.pack_length()) {
  unsigned unsigned_flag = 0;
  m_main_type = get_innobase_type_from_mysql_type(&unsigned_flag, &field);
  const uint32_t collation =
      dtype_is_string_type(m_main_type) ? field.charset()->number : 0;
  m_precise_type = dtype_form_prtype(
      field.type() | unsigned_flag | (field.binary() ? DATA_BINARY_TYPE : 0), collation);
  if (field.real_type() == MYSQL_TYPE_VARCHAR)
    m_length_bytes = m_length - field.field_length;
}

Value StoredForm::from_image(const byte *image, IntegerBuffer &buffer) const {
  if (m_main_type == DATA_INT)
    return stored_integer(image, m_length, m_precise_type & DATA_UNSIGNED, buffer);
  if (DATA_LARGE_MTYPE(m_main_type)) return {};
  if (!m_length_bytes) return {image, m_length};
  const size_t length = m_length_bytes == 1 ? image[0] : uint2korr(image);
  return {image + m_length_bytes, std::min<size_t>(length, m_length - m_length_bytes)};
}

Value StoredForm::from_field(const Field &field, IntegerBuffer &buffer) const {
  return field.is_null() ? Value::null() : from_image(field.ptr, buffer);
}

Value StoredForm::for_column(Value value, const dict_col_t &column,
                             IntegerBuffer &buffer) const {
  if (m_main_type != DATA_INT || !value.has_bytes() ||
      (value.length == column.len && !((m_precise_type ^ column.prtype) & DATA_UNSIGNED)))
    return value;
  byte image[sizeof(uint64_t)];
  int8store(image, integer(value));
  return stored_integer(image, column.len, column.prtype & DATA_UNSIGNED, buffer);
}

int64_t StoredForm::integer(const Value &value) const {
  return static_cast<int64_t>(
      mach_read_int_type(value.data, value.length, m_precise_type & DATA_UNSIGNED));
}

int StoredForm::compare(const Value &a, const Value &b) const {
  return cmp_data(m_main_type, m_precise_type, false, a.data, a.length, b.data, b.length);
}

size_t column_number(const Field &field) {
  Field **first = field.table->field;
  return std::count_if(first, first + field.field_index,
                       [](const Field *earlier) { return earlier->stored_in_db(); });
}

}  // namespace prefetch
}  // namespace outrider
