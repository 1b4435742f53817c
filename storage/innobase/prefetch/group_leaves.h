// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "key_stream.h"

namespace outrider {
namespace prefetch {

/** Requests the leaves that a loose index scan will jump to: those in which a group
ends, as two neighbouring node pointers show by differing in the group's columns. */
class GroupLeaves {
 public:
  explicit GroupLeaves(Owner &owner)
      : m_owner(owner), m_leaves(owner, KeyStream::kPlain) {}

  /** The reader is about to search for the first record after this group. */
  void before_next_group(dict_index_t &index, const Key &group);

 private:
  void push_borders(NodeCursor &cursor, size_t n_fields, size_t wanted);

  Owner &m_owner;
  KeyStream m_leaves;
  /** The pointer with which the search for borders goes on. */
  Key m_frontier;
};

}  // namespace prefetch
}  // namespace outrider
