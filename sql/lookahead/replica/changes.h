// SPDX-License-Identifier: GPL-2.0-only
// How the scout tells the engine which rows the applier is going to change.
#pragma once

#include <memory>

#include "row_events.h"

namespace outrider {
namespace replica {

/** A relay log's number, and an offset in it. They rise together. */
using Position = uint64_t;

/** It holds the tables that it has opened until it ends. The caller has their metadata
locks for as long. */
class Changes {
 public:
  class Table;

  virtual ~Changes() = default;

  /** @param path  database/table, as in the files' names
  @return nullptr unless the engine has the table open already */
  virtual Table *open(const char *path) = 0;

  /** @return how many rows to push now; 0 also while their pages turn out to be cached */
  virtual size_t wanted() = 0;
  virtual void push(Table &table, EventKind kind, const Image &image, const Image &after,
                    Position event) = 0;
  virtual void retire_before(Position event) = 0;
  virtual size_t size() const = 0;

  virtual void on_applier_miss() = 0;
  /** Starts the reads that can be started now. */
  virtual void advance() = 0;
};

class ChangesEngine {
 public:
  virtual bool is_enabled() const = 0;
  virtual std::unique_ptr<Changes> begin() = 0;

 protected:
  ~ChangesEngine() = default;
};

/** Set by InnoDB while it is loaded. */
extern ChangesEngine *changes_engine;

}  // namespace replica
}  // namespace outrider
