// SPDX-License-Identifier: GPL-2.0-only
// From the server's form of a value to InnoDB's.
#pragma once

#include "../btree_access/row.h"

class Field;

namespace outrider {
namespace prefetch {

/** Room for a converted integer. Other values are not copied. */
struct IntegerBuffer {
  byte bytes[sizeof(uint64_t)];
};

/** @param image  little-endian, of at most 8 bytes */
Value stored_integer(const byte *image, size_t length, bool is_unsigned,
                     IntegerBuffer &into);

/** How InnoDB stores, or would store, the values of a column. */
class StoredForm {
 public:
  StoredForm() = default;
  explicit StoredForm(const Field &field);

  /** @param image  as in the server's row buffer. A BLOB's value is not known. */
  Value from_image(const byte *image, IntegerBuffer &buffer) const;
  /** The value that the field has now. */
  Value from_field(const Field &field, IntegerBuffer &buffer) const;

  /** Changes an integer's width and sign to the column's. */
  Value for_column(Value value, const dict_col_t &column, IntegerBuffer &buffer) const;

  /** The value has bytes, and the column is an integer. */
  int64_t integer(const Value &value) const;

  /** Both values have bytes. */
  int compare(const Value &a, const Value &b) const;

 private:
  uint32_t m_main_type = DATA_MISSING;
  uint32_t m_precise_type = 0;
  uint32_t m_length = 0;
  /** Of a VARCHAR. */
  uint32_t m_length_bytes = 0;
};

/** Its number in InnoDB's table. Upstream's function refuses a stored generated column.
 */
size_t column_number(const Field &field);

}  // namespace prefetch
}  // namespace outrider
