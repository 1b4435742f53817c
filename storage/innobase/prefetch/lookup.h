// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "../btree_access/key.h"
#include "policy/lookup_queue.h"

namespace outrider {
namespace prefetch {

/** One search that a reader is going to make. */
struct Lookup {
  enum Extent : uint8_t {
    /** From `first` to `last`. */
    kRange,
    /** The records that begin with `first`. */
    kEqual,
    /** One leaf: that of the record, or of the place where it would be inserted. */
    kPoint
  };

  static Lookup equal_to(dict_index_t &index, Key key) {
    Lookup lookup = at(index, std::move(key));
    lookup.extent = kEqual;
    return lookup;
  }

  static Lookup at(dict_index_t &index, Key key) {
    Lookup lookup;
    lookup.index = &index;
    lookup.first = std::move(key);
    lookup.extent = kPoint;
    return lookup;
  }

  bool excludes(const rec_t *rec) const {
    return extent == kRange ? last.excludes(rec, *index, forward)
                            : first.compare(rec, *index) != 0;
  }

  /** @return whether all of its records sort before this record or pointer */
  bool ends_before(const rec_t *rec) const {
    return extent == kRange ? excludes(rec) : first.compare(rec, *index) < 0;
  }

  size_t bytes() const { return first.bytes() + last.key.bytes() + carried.bytes(); }

  /** nullptr holds the place of a search that needs no pages from us. */
  dict_index_t *index = nullptr;
  Key first;
  Bound last;
  /** What the followers need to know beside the records. */
  Values carried;
  Place place;
  Extent extent = kRange;
  /** Whether the range starts after all records that begin with `first`. */
  bool after_first = false;
  /** Only a lookup that the reader is already making can go backward. */
  bool forward = true;
};

/** Sees the records that a lookup finds, before the reader does, and names the further
lookups or pages that they lead to. It runs in the owner's thread and in the reader's
order, while the record's leaf is latched. */
class Follower {
 public:
  /** Whether anything that it leads to is worth looking for. */
  virtual bool is_interested() = 0;

  /** @return how many more records may lead to something */
  virtual size_t room() = 0;

  /** @param number  the lookup's, in its stream
  @return whether the record has led to something */
  virtual bool on_record(const Lookup &lookup, uint64_t number, const Record &record) = 0;
  virtual void on_no_record(const Lookup &, uint64_t) {}

  /** Processor time, in lookups, that was spent on records which led to nothing. */
  virtual void charge(size_t) {}

  /** The reader is done with the lookups before this number. */
  virtual void retire_before(uint64_t) {}

  /** The lookups will be followed again from the first. */
  virtual void start_over() {}

 protected:
  ~Follower() = default;
};

}  // namespace prefetch
}  // namespace outrider
