// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "key_stream.h"

namespace outrider {
namespace prefetch {

/** Something that a reader does for each row, and that reads pages. An Access shows it
the coming rows, and retires the lookups in its stream. */
class RowConsumer {
 public:
  enum Kind {
    /** It happens as the row is fetched, whether or not the row passes a condition. */
    kOffPage,
    /** The row is changed. */
    kChange,
    /** Another table is searched, up to a row cache's length after the fetch. */
    kJoin
  };

  explicit RowConsumer(Kind kind) : kind(kind) {}
  RowConsumer(const RowConsumer &) = delete;
  RowConsumer &operator=(const RowConsumer &) = delete;
  virtual ~RowConsumer() = default;

  virtual KeyStream &stream() = 0;

  /** @param place  for the lookups that it pushes
  @return whether there were any */
  virtual bool on_row(const Record &row, const Values &carried, const Place &place) = 0;

  /** Runs its streams' stages. */
  virtual void advance() = 0;

  /** The access that fed it has ended. */
  virtual void on_orphaned() {}

  const Kind kind;
};

}  // namespace prefetch
}  // namespace outrider
