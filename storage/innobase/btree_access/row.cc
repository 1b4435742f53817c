// SPDX-License-Identifier: GPL-2.0-only
#include "row.h"

#include "dict0dict.h"

namespace outrider {

Value Value::of(const dfield_t &field) {
  return field.ext || field.type.mtype == DATA_MISSING ? Value()
                                                       : Value(field.data, field.len);
}

bool Value::fits(const dict_col_t &column) const {
  const bool is_number = column.mtype == DATA_INT || column.mtype == DATA_FLOAT ||
                         column.mtype == DATA_DOUBLE || column.mtype == DATA_SYS;
  return is_null() || (is_known() && (!is_number || length == column.len));
}

Value Value::without_trailing_blanks() const {
  Value trimmed = *this;
  while (has_bytes() && trimmed.length && data[trimmed.length - 1] == ' ')
    trimmed.length--;
  return trimmed;
}

bool Value::is_same(const Value &other) const {
  const Value a = without_trailing_blanks(), b = other.without_trailing_blanks();
  return a.is_known() && a.length == b.length &&
         (a.is_null() || !a.length || !memcmp(a.data, b.data, a.length));
}

Value Record::column(size_t number) const {
  const dict_col_t *const column = &index.table->cols[number];
  for (size_t position = 0; position < index.n_fields; position++) {
    const dict_field_t &field = index.fields[position];
    if (field.col != column || field.prefix_len) continue;
    if (rec_offs_nth_extern(offsets(), position)) break;
    ulint length = 0;
    const byte *data = rec_get_nth_cfield(rec, &index, offsets(), position, &length);
    return {data, length};
  }
  return {};
}

void Values::add(size_t number, Value value) {
  if (!value.is_null() && value.length > REC_VERSION_56_MAX_INDEX_COL_LEN) return;
  const Head head = {number, value.length};
  m_packed.append(reinterpret_cast<const char *>(&head), sizeof head);
  if (value.is_null() || !value.length) return;
  m_packed.append(value.chars(), value.length);
  m_fingerprint =
      my_crc32c(m_fingerprint, value.data, value.without_trailing_blanks().length);
}

Value Values::column(size_t number) const {
  Head head{};
  for (size_t at = 0; at < m_packed.size();) {
    memcpy(&head, &m_packed[at], sizeof head);
    at += sizeof head;
    const Value value(m_packed.data() + at, head.length);
    if (head.number == number) return value;
    if (!value.is_null()) at += value.length;
  }
  return {};
}

}  // namespace outrider
