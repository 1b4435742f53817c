// SPDX-License-Identifier: GPL-2.0-only
#include "sampled_leaves.h"

#include "btr0btr.h"
#include "mysqld.h"

#include "../btree_access/row.h"
#include "../btree_access/tried_page.h"
#include "owner.h"
#include "read_batch.h"

namespace outrider {
namespace prefetch {

ulint SampledLeaves::draw(size_t sample) {
  ut_ad(m_index.lock.have_u_or_x());
  const size_t kMostAhead = 64;
  Owner owner(current_thd, Owner::kBackground);
  m_next = std::max(m_next, sample + 1);
  const size_t end = std::min(m_places.size(), sample + kMostAhead);
  if (m_next >= end || !owner.most_pages() || !is_prefetchable(m_index))
    return m_draws[sample];

  const ReadBatch batch;
  Offsets offsets;
  for (size_t room = owner.room(m_next - sample, 1); room && m_next < end;) {
    // Without its parent's latch, a compressed page must not be decompressed.
    const TriedPage node(page_of(m_index, m_page_no));
    if (!node) break;
    const uint64_t place = m_places[m_next] - m_pointers_before_page;
    if (place >= page_get_n_recs(node.frame())) {
      m_pointers_before_page += page_get_n_recs(node.frame());
      m_page_no = btr_page_get_next(node.frame());
      continue;
    }
    const rec_t *pointer = page_rec_get_nth_const(node.frame(), place + 1);
    if (!pointer) break;
    room -= owner.request_node(
        m_index, btr_node_ptr_get_child_page_no(pointer, offsets.of(pointer, m_index)));
    m_next++;
  }
  return m_draws[sample];
}

}  // namespace prefetch
}  // namespace outrider
