// SPDX-License-Identifier: GPL-2.0-only
#include "full_text.h"

#include "fts0fts.h"
#include "row0mysql.h"

#include "streams.h"

namespace outrider {
namespace prefetch {

static doc_id_t document_at(const ib_rbt_node_t *node) {
  return rbt_value(fts_ranking_t, node)->doc_id;
}

void before_document(row_prebuilt_t &prebuilt, const fts_result_t &result) {
  Streams *streams = prebuilt.prefetch.streams(prebuilt);
  if (!streams) return;
  Access &access = streams->side_access();
  KeyStream &documents = access.keys();
  if (!access.reach(document_at(result.current))) documents.clear();

  size_t wanted = documents.wanted();
  const ib_rbt_node_t *node = wanted ? result.current : nullptr;
  for (size_t queued = documents.size(); node && queued; queued--)
    node = rbt_next(result.rankings_by_rank, node);
  for (; node && wanted && (node = rbt_next(result.rankings_by_rank, node)); wanted--) {
    byte stored[sizeof(doc_id_t)];
    mach_write_to_8(stored, document_at(node));
    const Value id(stored, sizeof stored);
    Lookup lookup =
        Lookup::equal_to(*prebuilt.index, Key::from_values(*prebuilt.index, &id, 1));
    lookup.place.tag = document_at(node);
    documents.push(std::move(lookup));
  }
  access.advance_tree(true);
}

}  // namespace prefetch
}  // namespace outrider
