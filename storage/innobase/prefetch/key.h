// SPDX-License-Identifier: GPL-2.0-only
// Search keys that outlive the page or buffer they came from.
#pragma once

#include <memory>

#include "univ.i"
#include "data0data.h"
#include "dict0mem.h"
#include "page0page.h"
#include "rem0rec.h"

namespace outrider {
namespace prefetch {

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

  /** A key of `target` whose fields are those at `positions` in a leaf record.
  Empty if one of them is NULL or stored off the page. */
  static Key from_fields(const rec_t *rec, const dict_index_t &index,
                         const uint16_t *positions, size_t n_fields,
                         const dict_index_t &target);

  explicit operator bool() const { return m_memory != nullptr; }
  const dtuple_t *tuple() const { return reinterpret_cast<dtuple_t *>(m_memory.get()); }
  size_t bytes() const { return m_memory ? m_bytes : 0; }

  /** @return negative, 0 or positive as this sorts before, is a prefix of, or sorts
  after the record */
  int compare(const rec_t *rec, const dict_index_t &index) const;

 private:
  std::unique_ptr<byte[]> m_memory;
  size_t m_bytes = 0;
};

/** A hash that ignores trailing blanks, in which keys and records may differ. */
uint64_t fingerprint(const dtuple_t &tuple);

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

}  // namespace prefetch
}  // namespace outrider
