// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <vector>

#include "key_stream.h"

namespace outrider {
namespace prefetch {

/** How the keys of a nested-loop join's inner index derive from outer records. */
struct JoinColumns {
  const dict_index_t *outer_index = nullptr;
  /** The outer field for each key field; both have the same stored form. */
  std::vector<uint16_t> positions;
  dict_index_t *inner_index = nullptr;
  bool reads_rows = false;
};

/** Foresees a nested-loop join's inner lookups from the records that follow the
outer cursor in its leaf. They are read as they stand in the page, with no regard
for visibility or conditions, so nothing is evaluated or locked early. */
class JoinStream {
 public:
  JoinStream(size_t most_pages, JoinColumns columns)
      : m_columns(std::move(columns)), m_keys(most_pages, KeyStream::kFiltering) {}

  void on_outer_search() { m_leaf = FIL_NULL; }
  void on_outer_record(const dict_index_t &index, const rec_t *rec, bool forward,
                       const Bound &end);
  void on_inner_search(const dtuple_t &key);
  void on_row_read() { m_keys.on_row_read(); }

 private:
  void push(const rec_t *rec);

  const JoinColumns m_columns;
  KeyStream m_keys;
  /** The outer leaf, and the offset in it of the last record that was queued. */
  uint32_t m_leaf = FIL_NULL;
  size_t m_last_queued = 0;
  bool m_leaf_exhausted = false;
  uint64_t m_last_tag = 0;
};

}  // namespace prefetch
}  // namespace outrider
