// SPDX-License-Identifier: GPL-2.0-only
/* The one mechanism behind all look-ahead but that of plain scans.

The problem. A reader searches a tree, waits for a page, and only then learns its next
search. The disk could have read dozens of pages in that time. Page numbers cannot be
foretold, since leaves split, but keys can: they stand in an IN list, an undo log, a relay
log, or the records that the reader is coming to.

A KeyStream is a queue of such keys, and takes each through two stages, in order.

  request()  descends to the lookup's leaves, and starts reading those that are absent.
  follow()   shows the records of a leaf that has arrived to a Follower, which pushes what
             they lead to into another stream.

Neither stage waits for a latch or a page. One that is blocked stays where it is, and the
next call tries again. The reader still makes each search itself, so a wrong guess costs a
read and nothing else.

An example. For SELECT ... FROM customer c JOIN orders o ON o.customer = c.id
JOIN item i ON i.order_id = o.id WHERE o.day = 7, there are four streams:

  customer's scan  ->  keys of orders.customer  ->  rows of orders  ->  keys of item
                                                    (tests day = 7)

While the reader is at customer 10, the items of customer 60 may be on their way, with the
orders of customer 90 and the index leaves of customer 150.

The reader tells a stream which lookup it begins. That retires the earlier ones, here and
in the streams that they fed, and so frees their part of the window. If the reader makes a
lookup that nobody foresaw, the stream can adopt it, and go on from there. */
#pragma once

#include <deque>

#include "../btree_access/leaf_cursor.h"
#include "lookup.h"
#include "pacer.h"
#include "policy/admission.h"
#include "statement_memory.h"

namespace outrider {
namespace prefetch {

class KeyStream {
 public:
  enum Reader {
    /** It may stop early, or skip lookups. */
    kPlain,
    /** It will make every lookup. */
    kThorough,
    /** The optimizer, which estimates every range, with either estimator. */
    kEstimatingFromLeaves,
    kEstimatingFromNodes
  };

  KeyStream(Owner &owner, Reader reader, Follower *follower = nullptr);

  // For the source.

  /** How many lookups are queued after the reader's current one. */
  size_t size() const { return m_queue.coming(); }
  bool full() const;
  /** Whether its own pages, or those that they lead to, are worth looking for. */
  bool is_interested() { return m_pacer.is_interested() || follower_is_interested(); }
  bool misses_pages() { return m_pacer.is_interested(); }
  /** @return how many lookups to push now */
  size_t wanted();
  void push(Lookup lookup);
  uint64_t next_number() const { return m_queue.number_at(m_queue.size()); }
  /** Whether the last lookup that was pushed has the same tag and origin. */
  bool ends_with(const Place &place) const;
  /** Processor time that the source has spent, for this stream and those after it. */
  void charge(size_t lookups);

  // For the reader.

  /** The reader begins this lookup, having skipped those before it.
  @return false if it is not in the queue */
  bool reach(uint64_t tag, uint64_t origin = 0);
  /** The reader is done with its current lookup, if it has one. */
  void leave() { drop(m_queue.has_current()); }
  bool has_current() const { return m_queue.has_current(); }
  const Lookup &current() const { return m_queue[0].lookup; }
  uint64_t current_number() const { return m_queue.number_at(0); }
  /** Whether the reader would lose by it if the stages did not run now. */
  bool is_urgent();

  /** Makes an unforeseen lookup the current one. */
  void adopt(Lookup lookup);
  /** Whether adopt() would undo no work. */
  bool can_adopt_freely() const { return !m_queue.followed || m_has_skipped; }
  /** The reader has latched this record of its current lookup. If the follower has not
  got that far, it goes on from here. */
  void catch_up(const rec_t *rec);

  /** The reader of the stream that feeds this one has moved on. */
  void retire_before(uint64_t origin) { drop(m_queue.before_origin(origin)); }
  void retire_before_tag(uint64_t tag) { drop(m_queue.before_tag(tag)); }
  void pass_record(const Place &record) { drop(m_queue.before_record(record)); }
  /** @param kept  how many lookups the reader may yet make for the leaf that it leaves */
  void pass_leaf(uint64_t origin, uint32_t leaf, size_t kept);
  /** The reader will make none of the lookups. */
  void clear() { drop(m_queue.size()); }
  /** The lookups will be pushed again. */
  void forget();

  // The stages.

  void request();
  /** The part of request() for a stream whose leaves are known to be cached. */
  void pay();
  void follow();
  /** The follower has changed, and is to see all lookups again. */
  void follow_again();

  /** For the follower, in on_record(): the record points to this page, and so keeps it
  allocated. If the page is not there yet, the record is shown again when it is.
  @return whether the page can be read now */
  bool need_page(fil_space_t &space, uint32_t page_no);
  size_t room_for_pages() const { return m_pacer.room(); }

 private:
  enum : size_t {
    kMostSteps = 4096,
    /** How many steps may wait for a stage that is not waiting for the disk. */
    kBacklog = 64,
    /** Beyond these, the reader's own LeafStream takes over. */
    kMostLeavesPerRange = 64,
    /** Bounds the time for which one call keeps the reader from its own work. */
    kMostRecordsPerCall = 2048,
    /** So many records take about as long as one lookup. */
    kRecordsPerLookup = 8,
    /** Following a step builds its key, descends, and then searches a leaf that is
    seldom in the processor's cache. A lookup only descends. */
    kLookupsPerFollow = 2
  };

  struct Step {
    explicit Step(Lookup &&lookup) : lookup(std::move(lookup)) {}
    const Place &place() const { return lookup.place; }
    size_t bytes() const { return sizeof(Step) + lookup.bytes(); }

    Lookup lookup;
    /** The record with which following goes on, or after which it does. */
    Key resume;
    bool resumes_after = false;
    uint16_t pages_requested = 0;
    page_id_t first_requested{~0ULL};
    /** The page for which following waits. */
    page_id_t awaited{~0ULL};
    /** As the node pages gave them. They are compared, and never read. */
    uint32_t first_leaf = FIL_NULL;
    uint32_t last_leaf = FIL_NULL;
  };

  /** What one call may still do. */
  struct Quota {
    size_t results;
    size_t records;
  };

  void spend(size_t lookups) { m_pacer.spend(lookups); }
  bool follower_is_interested() { return m_follower && m_follower->is_interested(); }
  void drop(size_t count, const Step *reached = nullptr);
  void account_for(const Step &step, const Step *reached);
  void request_again();

  static page_cur_mode_t descent_mode(const Lookup &lookup);
  void request_in_order();
  size_t leaves_to_request(const Lookup &lookup, NodeCursor &cursor);
  bool request_leaves(Step &step, NodeCursor &cursor, size_t &room);
  void request_page(Step &step, fil_space_t &space, uint32_t page_no, size_t &room);
  void scout(size_t most);

  /** Each returns false if the step must be tried again later. */
  bool follow_step(size_t position, Quota &quota);
  bool walk(size_t position, LeafCursor &cursor, const page_t *leaf, const rec_t *rec,
            Quota &quota);
  bool check_end(size_t position);
  void await_leaf(size_t position, uint32_t page_no, bool is_later_leaf);
  void follow_waiting(Quota &quota);
  Quota begin_following();
  void end_following(const Quota &quota);

  Owner &m_owner;
  const Reader m_reader;
  Follower *const m_follower;
  Pacer m_pacer;
  LookupQueue<Step> m_queue;
  /** The numbers of the steps for which need_page() has failed, oldest first. */
  std::deque<uint64_t> m_waiting;
  /** The position of the step whose record the follower has. */
  size_t m_shown = 0;
  bool m_lacks_page = false;
  /** Whether steps count as followed although the follower has not seen them. */
  bool m_has_skipped = false;
  bool m_follower_is_full = false;
  /** Paid after request() has seen what the source has found for it. */
  size_t m_charged = 0;
  size_t m_bytes = 0;
  StatementMemory m_memory;
  /** Neighbouring keys often share a leaf, which then says nothing new. */
  page_id_t m_last_page{~0ULL};
  /** The same for each index, by its id, as the lookups of changes alternate among them.
   */
  uint32_t m_last_leaves[16] = {};
};

}  // namespace prefetch
}  // namespace outrider
