// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <memory>

#include "access.h"
#include "bulk_change.h"
#include "change_stream.h"
#include "group_leaves.h"
#include "join_link.h"
#include "leaf_stream.h"
#include "lookahead/engine.h"
#include "off_page.h"
#include "server_queue.h"

namespace outrider {
namespace prefetch {

/** All that one table handle has on its way in one statement. Each stream is made
when it is first needed. */
class Streams {
 public:
  explicit Streams(row_prebuilt_t &prebuilt) : m_prebuilt(prebuilt), m_owner(prebuilt) {}

  /** The cursor is about to be positioned. */
  void on_search();

  bool knows_range(bool forward) const { return m_knows_range && forward == m_forward; }
  /** @param is_equality  whether the range is the records that begin with end.key */
  void set_range(bool forward, Bound end, bool is_equality);

  /** These two need the range to be known. */
  void before_crossing(const page_t *leaf);
  void on_record(const rec_t *rec);

  /** The searches of the cursor. */
  Access &access();
  bool has_access() const { return m_access != nullptr; }
  /** What the reader has turned out to do for its rows. */
  void expect_off_page_reads();
  void expect_changes(const IndexSet &changed);

  /** Searches that do not pass through the cursor's hooks: those of other partitions, and
  of a full-text search. */
  Access &side_access();
  GroupLeaves &groups();

  /** The lookups that the server announces. */
  KeyQueue &queue(KeySource source);
  /** The rows that the server is going to insert. */
  ChangeStream &inserts();

  /** Whether the table's place in a join has been looked at. */
  bool is_placed() const { return m_is_placed; }
  void place() { m_is_placed = true; }
  void join_with(Streams &outer, dict_index_t &index, Key sample,
                 const Field *const *sources);
  void before_join_search();

 private:
  bool leads_further(const rec_t *rec);
  Lookup current_search() const;

  row_prebuilt_t &m_prebuilt;
  Owner m_owner;
  Bound m_end;
  bool m_forward = true;
  bool m_is_equality = false;
  bool m_knows_range = false;
  bool m_is_placed = false;

  std::unique_ptr<LeafStream> m_leaves;
  /** Before the accesses, which tell their consumers when they end. */
  std::unique_ptr<OffPageReads> m_off_page;
  std::unique_ptr<BulkChange> m_bulk_change;
  std::unique_ptr<Access> m_access;
  std::unique_ptr<Access> m_dives;
  std::unique_ptr<Access> m_side_access;
  std::unique_ptr<GroupLeaves> m_groups;
  std::unique_ptr<JoinLink> m_link;
  std::unique_ptr<ServerQueue> m_queues[kKeySources];
  /** The source that last fed m_access. */
  KeySource m_source = kKeySources;
  std::unique_ptr<ChangeStream> m_inserts;
};

}  // namespace prefetch
}  // namespace outrider
