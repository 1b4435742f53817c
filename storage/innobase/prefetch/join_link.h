// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "access.h"

namespace outrider {
namespace prefetch {

/** Foresees the inner searches of a nested loop or a subquery from the outer table's
coming rows. Those are read as they stand in the page, with no regard for visibility, so
nothing is evaluated or locked early. The inner side owns it; either side may end first.
*/
class JoinLink final : public RowConsumer {
 public:
  /** @param sample   the key of an earlier search, for the parts that are constant
  @param sources  the column behind each part of the key, or nullptr for a constant */
  JoinLink(Access &outer, Access &inner, dict_index_t &index, Key sample,
           const Field *const *sources);
  ~JoinLink() override;

  /** The reader is about to search the inner table. */
  void before_search();

  KeyStream &stream() override { return m_inner.keys(); }
  bool on_row(const Record &row, const Values &carried, const Place &place) override;
  void advance() override { m_inner.advance(); }
  void on_orphaned() override { m_inner.set_feeder(nullptr); }

 private:
  Key key_from(const Values &carried) const;

  Access &m_inner;
  dict_index_t &m_index;
  const Key m_sample;
  std::vector<JoinColumn> m_sources;
};

}  // namespace prefetch
}  // namespace outrider
