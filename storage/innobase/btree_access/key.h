// SPDX-License-Identifier: GPL-2.0-only
// Search keys that outlive the page or buffer they came from.
#pragma once

#include <memory>

#include "univ.i"
#include "data0data.h"
#include "dict0mem.h"

#include "row.h"

namespace outrider {

/** The most fields of a key: those of an index and of the primary key. */
constexpr size_t kMaxFields = size_t{2} * MAX_REF_PARTS;

/** A tuple that owns its data. Empty if there is no key, or no memory for it. */
class Key {
 public:
  Key() = default;
  explicit Key(const dtuple_t &tuple);

  /** Converts a key in the server's format. */
  static Key from_server(dict_index_t &index, const uchar *key, size_t length);

  /** The fields that place a record, of a leaf or a node page, in its tree. */
  static Key from_record(const rec_t *rec, const dict_index_t &index);

  /** The primary key that a secondary index record refers to. */
  static Key row_of(const rec_t *rec, const dict_index_t &secondary);

  /** The first fields of an index. Both stop before a value that is not known. */
  static Key from_values(const dict_index_t &index, const Value *values, size_t count);
  static Key of_entry(const dict_index_t &index, const Row &row, size_t n_fields);

  explicit operator bool() const { return m_memory != nullptr; }
  const dtuple_t *tuple() const { return reinterpret_cast<dtuple_t *>(m_memory.get()); }
  size_t n_fields() const { return m_memory ? tuple()->n_fields : 0; }
  size_t bytes() const { return m_memory ? m_bytes : 0; }

  /** @return negative, 0 or positive as this sorts before, is a prefix of, or sorts
  after the record */
  int compare(const rec_t *rec, const dict_index_t &index) const;

 private:
  std::unique_ptr<byte[]> m_memory;
  size_t m_bytes = 0;
};

/** Where a range ends. Without a key, it ends with the index. */
struct Bound {
  Key key;
  bool inclusive = true;

  /** @return whether the record lies beyond the end, for a reader going that way */
  bool excludes(const rec_t *rec, const dict_index_t &index, bool forward) const {
    if (!key) return false;
    const int order = key.compare(rec, index);
    return order == 0 ? !inclusive : (order < 0) == forward;
  }
};

}  // namespace outrider
