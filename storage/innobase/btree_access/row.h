// SPDX-License-Identifier: GPL-2.0-only
// Column values in InnoDB's stored form, wherever they come from.
#pragma once

#include <cstdint>
#include <string>

#include "univ.i"
#include "data0data.h"
#include "dict0mem.h"
#include "page0page.h"
#include "rem0rec.h"

namespace outrider {

/** The field offsets of one record at a time. */
class Offsets {
 public:
  Offsets() { rec_offs_init(m_inline); }
  Offsets(const Offsets &) = delete;
  Offsets &operator=(const Offsets &) = delete;
  ~Offsets() {
    if (m_heap) mem_heap_free(m_heap);
  }

  /** @param rec  a user record in a latched page */
  rec_offs *of(const rec_t *rec, const dict_index_t &index,
               ulint n_fields = ULINT_UNDEFINED) {
    const ulint n_core = page_is_leaf(page_align(rec)) ? index.n_core_fields : 0;
    m_offsets = rec_get_offsets(rec, &index, m_offsets, n_core, n_fields, &m_heap);
    return m_offsets;
  }

 private:
  rec_offs m_inline[REC_OFFS_NORMAL_SIZE];
  rec_offs *m_offsets = m_inline;
  mem_heap_t *m_heap = nullptr;
};

/** Points into a record or a buffer. By default it is not known, as a virtual or an
off-page column is not. */
struct Value {
  Value() = default;
  Value(const void *data, size_t length)
      : data(static_cast<const byte *>(data)), length(static_cast<uint32_t>(length)) {}
  static Value null() { return {nullptr, UNIV_SQL_NULL}; }
  static Value of(const dfield_t &field);

  bool is_known() const { return length != kUnknown; }
  bool is_null() const { return length == UNIV_SQL_NULL; }
  bool has_bytes() const { return is_known() && !is_null(); }
  const char *chars() const { return reinterpret_cast<const char *>(data); }

  /** Whether it can be compared with the column's values. */
  bool fits(const dict_col_t &column) const;

  /** A CHAR has them in some places, and not in others. */
  Value without_trailing_blanks() const;

  /** Both are known, and have the same bytes but for trailing blanks. */
  bool is_same(const Value &other) const;

  const byte *data = nullptr;
  uint32_t length = kUnknown;

 private:
  enum : uint32_t { kUnknown = UNIV_SQL_DEFAULT };
};

/** Some of a row's stored columns, by their number in the table. */
class Row {
 public:
  virtual Value column(size_t number) const = 0;

 protected:
  ~Row() = default;
};

/** A user record in a latched leaf. */
class Record final : public Row {
 public:
  Record(const rec_t *rec, dict_index_t &index, Offsets &storage)
      : rec(rec), index(index), m_storage(storage) {}

  Value column(size_t number) const override;
  const rec_offs *offsets() const {
    return m_offsets ? m_offsets : m_offsets = m_storage.of(rec, index);
  }
  bool is_deleted() const { return rec_get_deleted_flag(rec, page_rec_is_comp(rec)); }
  uint32_t leaf() const { return page_get_page_no(page_align(rec)); }

  const rec_t *const rec;
  dict_index_t &index;

 private:
  Offsets &m_storage;
  mutable const rec_offs *m_offsets = nullptr;
};

/** A whole row, as an INSERT or an UPDATE holds it. */
class TupleRow final : public Row {
 public:
  explicit TupleRow(const dtuple_t &tuple) : m_tuple(tuple) {}
  Value column(size_t number) const override { return Value::of(m_tuple.fields[number]); }

 private:
  const dtuple_t &m_tuple;
};

/** The columns of `changes`, and where that has none, those of `base`. */
class ChangedRow final : public Row {
 public:
  ChangedRow(const Row &base, const Row &changes) : m_base(base), m_changes(changes) {}
  Value column(size_t number) const override {
    const Value changed = m_changes.column(number);
    return changed.is_known() ? changed : m_base.column(number);
  }

 private:
  const Row &m_base;
  const Row &m_changes;
};

/** Copies of a few values, each under a number. */
class Values final : public Row {
 public:
  /** Leaves out one that is longer than a key can be. */
  void add(size_t number, Value value);
  Value column(size_t number) const override;

  void clear() {
    m_packed.clear();
    m_fingerprint = 0;
  }
  size_t bytes() const { return m_packed.size(); }
  /** It ignores trailing blanks. */
  uint32_t fingerprint() const { return m_fingerprint; }

 private:
  struct Head {
    size_t number;
    uint32_t length;
  } __attribute__((packed));

  /** Each value's head, and then its bytes. */
  std::string m_packed;
  uint32_t m_fingerprint = 0;
};

}  // namespace outrider
