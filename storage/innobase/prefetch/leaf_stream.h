// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <deque>

#include "../btree_access/key.h"
#include "../btree_access/node_cursor.h"
#include "pacer.h"
#include "statement_memory.h"

namespace outrider {
namespace prefetch {

/** Requests the leaves that a scan is coming to, as the node pages list them.

The frontier, where the lookahead resumes, is a complete node pointer key. That is
unique even in a run of equal secondary keys, and stays meaningful through splits
and merges. Page numbers are remembered only for accounting, never to be read. */
class LeafStream {
 public:
  explicit LeafStream(Owner &owner)
      : m_owner(owner),
        m_pacer(owner, Pacer::kByNextPointer),
        m_most_pages(owner.most_pages()) {}

  /** The reader, holding a latch on `leaf`, is about to move to its neighbour. */
  void before_crossing(dict_index_t &index, const page_t *leaf, bool forward,
                       const Bound &end);

  /** The reader was put somewhere else. */
  void restart();

  void open_fully() { m_pacer.open_fully(); }

 private:
  struct Leaf {
    uint32_t page_no;
    bool requested;
  };

  /** After so many leaves in a row that were not foreseen, the frontier is behind. */
  enum : unsigned { kMostSurprises = 4 };

  /** @return whether the leaf is on its way or cached, as far as we know */
  bool account_for(const dict_index_t &index, uint32_t page_no);
  /** @return how many more leaves m_ahead may list */
  size_t places() const;
  void extend(dict_index_t &index, const page_t *leaf, const Bound &end, size_t room);
  bool advance(NodeCursor &cursor, const dict_index_t &index, const Bound &end);

  Owner &m_owner;
  Pacer m_pacer;
  /** From the reader to the frontier; at most m_most_pages. */
  std::deque<Leaf> m_ahead;
  StatementMemory m_memory;
  Key m_frontier;
  const size_t m_most_pages;
  unsigned m_surprises = 0;
  bool m_forward = true;
  bool m_at_end = false;
};

}  // namespace prefetch
}  // namespace outrider
