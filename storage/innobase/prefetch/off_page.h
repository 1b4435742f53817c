// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "row_consumer.h"

namespace outrider {
namespace prefetch {

/** Requests the pages outside the tree that the coming rows point to: those of their
long values, and the undo pages with the old versions that the reader's snapshot needs.

Both are chains, in which a page names the next. So a row is looked up again whenever its
last page has arrived. Only its latched record keeps the chain from being freed. */
class OffPageReads final : public RowConsumer, private Follower {
 public:
  OffPageReads(Owner &owner, const row_prebuilt_t &prebuilt)
      : RowConsumer(kOffPage),
        m_prebuilt(prebuilt),
        m_rows(owner, KeyStream::kPlain, this) {}

  KeyStream &stream() override { return m_rows; }
  bool on_row(const Record &row, const Values &carried, const Place &place) override;
  void advance() override;

 private:
  /** Of one chain. The reader goes on alone from there. */
  enum : size_t { kMostPages = 64 };

  bool is_interested() override { return m_rows.misses_pages(); }
  size_t room() override { return m_rows.room_for_pages(); }
  bool on_record(const Lookup &lookup, uint64_t number, const Record &row) override;

  bool is_visible(trx_id_t writer) const;
  /** @return 0 if the reader will use the record as it is, or not at all */
  roll_ptr_t older_version(const Record &row) const;
  template <class Visit>
  void for_each_long_value(const Record &row, Visit visit) const;
  /** Each returns whether a page is missing. */
  bool follow_versions(roll_ptr_t version);
  bool follow_value(fil_space_t &space, const byte *reference);

  const row_prebuilt_t &m_prebuilt;
  KeyStream m_rows;
};

}  // namespace prefetch
}  // namespace outrider
