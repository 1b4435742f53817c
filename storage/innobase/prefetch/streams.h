// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <memory>
#include <vector>

#include "join_stream.h"
#include "key_stream.h"
#include "leaf_stream.h"
#include "lookahead/engine.h"

namespace outrider {
namespace prefetch {

/** All that one table handle has on its way in one statement. Each stream is made
when it is first needed. */
class Streams {
 public:
  explicit Streams(size_t most_pages) : m_most_pages(most_pages) {}

  /** The cursor is about to be positioned on this key. */
  void on_search(const dtuple_t &key);

  bool knows_range(bool forward) const { return m_knows_range && forward == m_forward; }
  void set_range(bool forward, Bound end);

  /** These two need the range to be known. */
  void before_crossing(dict_index_t &index, const page_t *leaf);
  void on_record(dict_index_t &index, const rec_t *rec, bool needs_rows);

  /** The lookups that the server announces. */
  KeyQueue &queue(KeySource source);

  /** As the inner table of a join: the lookups that the outer cursor foresees. */
  bool join_is_decided() const { return m_join_is_decided; }
  void decline_join() { m_join_is_decided = true; }
  void join_with(Streams &outer, JoinColumns columns);
  bool feeds_joins() const { return !m_inner_joins.empty(); }

 private:
  void restart_scan();
  void look_ahead_for_rows(dict_index_t &index, const rec_t *rec);

  const size_t m_most_pages;
  Bound m_end;
  bool m_forward = true;
  bool m_knows_range = false;

  std::unique_ptr<LeafStream> m_leaves;
  /** The rows of the records that follow the cursor in its secondary leaf. */
  std::unique_ptr<KeyStream> m_rows;
  /** Whether m_rows has been given all of those. */
  bool m_rows_exhausted = false;

  std::unique_ptr<KeyQueue> m_queues[kKeySources];
  /** The stream of the announced ranges or keys, if there is one; owned by m_queues. */
  KeyStream *m_ranges = nullptr;

  /** Owned by the inner side, whose pages it requests. Either side may end first. */
  std::shared_ptr<JoinStream> m_join;
  std::vector<std::weak_ptr<JoinStream>> m_inner_joins;
  bool m_join_is_decided = false;
};

}  // namespace prefetch
}  // namespace outrider
