// SPDX-License-Identifier: GPL-2.0-only
#include "join_stream.h"

#include "page0page.h"
#include "row0mysql.h"

namespace outrider {
namespace prefetch {

void JoinStream::on_outer_record(const dict_index_t &index, const rec_t *rec,
                                 bool forward, const Bound &end) {
  if (&index != m_columns.outer_index) return;
  const uint32_t leaf = page_get_page_no(page_align(rec));
  if (leaf != m_leaf) {
    // Of the last leaf, only rows in InnoDB's row cache can still be joined.
    m_keys.skip(m_keys.size() - std::min<size_t>(m_keys.size(), MYSQL_FETCH_CACHE_SIZE));
    m_leaf = leaf;
    m_last_queued = 0;
    m_leaf_exhausted = false;
  }
  size_t wanted = m_leaf_exhausted ? 0 : m_keys.wanted();
  if (!wanted) return;

  // The offset is only compared, since the leaf may have been reorganized.
  const rec_t *last = m_last_queued ? rec : nullptr;
  while (last && page_offset(last) != m_last_queued)
    last = adjacent_user_record(last, forward);
  for (rec = last ? adjacent_user_record(last, forward) : rec; wanted && !m_keys.full();
       rec = adjacent_user_record(rec, forward), wanted--) {
    m_leaf_exhausted = !rec || end.excludes(rec, index, forward);
    if (m_leaf_exhausted) break;
    m_last_queued = page_offset(rec);
    push(rec);
  }
}

void JoinStream::push(const rec_t *rec) {
  if (rec_get_info_bits(rec, page_rec_is_comp(rec)) &
      (REC_INFO_DELETED_FLAG | REC_INFO_MIN_REC_FLAG))
    return;
  Lookup lookup;
  lookup.first = Key::from_fields(rec, *m_columns.outer_index, m_columns.positions.data(),
                                  m_columns.positions.size(), *m_columns.inner_index);
  if (!lookup.first) return;
  lookup.tag = fingerprint(*lookup.first.tuple());
  // The server does not repeat a unique lookup, and others find their pages cached.
  if (m_keys.size() && lookup.tag == m_last_tag) return;
  m_last_tag = lookup.tag;
  lookup.index = m_columns.inner_index;
  lookup.reads_rows = m_columns.reads_rows;
  m_keys.push(std::move(lookup));
}

void JoinStream::on_inner_search(const dtuple_t &key) {
  m_keys.reach(fingerprint(key));
  m_keys.request();
}

}  // namespace prefetch
}  // namespace outrider
