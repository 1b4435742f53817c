// SPDX-License-Identifier: GPL-2.0-only
/* The prefetcher.

The problem. A thread that needs an absent page reads it, waits, and only then learns
which page it needs next. So it has one read in flight, on a disk that could serve dozens.
Upstream's read-ahead guesses from a page's place in the file, which says little about a
fragmented index, and nothing about a join.

The idea. The next pages need not be guessed. The node pages list the leaves that a scan
is coming to, and the keys of coming searches stand in an IN list, a log, or the records
just ahead. A stream turns those into background reads. The reader, which is the thread
that does the real work, still makes every search itself, and drives its streams from its
hooks. Streams, in this file, holds all that one table handle has in one statement.

How it behaves depends on what it finds:

  - All pages are cached. No stream is made before the thread's first synchronous read,
    and until then a hook is a comparison or two.
  - Most are cached. A stream stops when its searches cost more than the waits that they
    save, and later misses earn it another trial.
  - Many are absent. Each requested page that the reader uses widens the stream's window
    by one, until the disk is busy. Pages that go unused or are evicted narrow it.
  - Other sessions commit, or read single rows. Streams then get only as many reads as
    those sessions are measured to spare; see policy/admission.h.

An example. SELECT * FROM t WHERE k BETWEEN 100 AND 900 reads a cold secondary index on k,
and fetches the row of each record from the clustered index.

  1. The reader waits for the first leaf of k. Its next hook sees that miss, and makes the
     handle's Streams.
  2. on_record() lets an Access adopt the search. Its follower walks the records ahead of
     the reader, and queues a lookup in the clustered index for each one's primary key.
  3. That KeyStream finds each lookup's leaf in the node pages, and requests as many as
     its window allows: 12 at first, as the statement has no LIMIT.
  4. The reader fetches those rows, and finds their pages cached or on their way. Each
     lookup that it passes is retired, and makes room for further ones.
  5. As the reader leaves a leaf of k, before_crossing() has a LeafStream request the next
     ones, up to the leaf that holds 900. Their records feed step 2 when they arrive.
  6. The statement ends, and the streams give back their memory and their page budget.

In a join, the rows of step 3 would in turn give the keys of the next table. key_stream.h
has an example of that.

Every stream keeps these invariants:

  - It changes only which pages are in the buffer pool. It takes no row lock, and
    evaluates nothing that could warn or fail, so a wrong guess costs just a read.
  - It only tries latches. A hook usually holds a leaf, and waiting for a page above it
    could deadlock. A stream that is blocked goes on at a later hook.
  - It requests a page only while it holds a latch on what points to that page. Otherwise
    the page might be freed and reused, and a failed checksum would pass for corruption.
    So between hooks a stream keeps its place as a key.
  - Each page in its window counts against the server's budget until the reader has passed
    it, or the stream has given it up.
  - Its tables cannot be dropped while it has lookups in them; see owner.h.

docs/internals/prefetch.md describes the sources, the owners and the limits. */
#define MYSQL_SERVER
#include "handle.h"

#include "../estimate/estimator.h"
#include "streams.h"

namespace outrider {
namespace prefetch {

void Streams::on_search() {
  m_knows_range = false;
  if (m_leaves) m_leaves->restart();
  if (m_access) m_access->on_search();
}

void Streams::set_range(bool forward, Bound end, bool is_equality) {
  // HANDLER can turn round.
  if (m_knows_range) on_search();
  m_knows_range = true;
  m_forward = forward;
  m_is_equality = is_equality;
  m_end = std::move(end);
}

void Streams::before_crossing(const page_t *leaf) {
  if (!m_leaves) m_leaves.reset(new LeafStream(m_owner));
  m_leaves->before_crossing(*m_prebuilt.index, leaf, m_forward, m_end);
  if (m_access) m_access->on_leaving(page_get_page_no(leaf));
}

Lookup Streams::current_search() const {
  Key end = m_end.key ? Key(*m_end.key.tuple()) : Key();
  if (m_is_equality && end) return Lookup::equal_to(*m_prebuilt.index, std::move(end));
  Lookup search;
  search.index = m_prebuilt.index;
  search.forward = m_forward;
  search.last.key = std::move(end);
  search.last.inclusive = m_end.inclusive;
  return search;
}

/** A search that ends with this record gives a lead only to the tables joined to it. */
bool Streams::leads_further(const rec_t *rec) {
  if (m_access->has(RowConsumer::kJoin)) return true;
  const dict_index_t &index = *m_prebuilt.index;
  if (m_is_equality && m_end.key.n_fields() >= index.n_uniq) return false;
  const rec_t *next = adjacent_user_record(rec, m_forward);
  return !next || !m_end.excludes(next, index, m_forward);
}

void Streams::on_record(const rec_t *rec) {
  if (m_access->wants_search() && leads_further(rec)) m_access->adopt(current_search());
  m_access->on_record(*m_prebuilt.index, rec);
}

Access &Streams::access() {
  if (!m_access) m_access.reset(new Access(m_owner, m_prebuilt, KeyStream::kPlain));
  return *m_access;
}

void Streams::expect_off_page_reads() {
  if (m_off_page) return;
  m_off_page.reset(new OffPageReads(m_owner, m_prebuilt));
  access().add(*m_off_page);
}

void Streams::expect_changes(const IndexSet &changed) {
  if (m_bulk_change) return;
  m_bulk_change.reset(new BulkChange(m_owner, changed));
  if (!m_is_placed)
    access().set_filter(Filter(condition_of_change(*m_prebuilt.m_mysql_table)));
  access().add(*m_bulk_change);
}

Access &Streams::side_access() {
  const KeyStream::Reader reader =
      m_owner.reads_to_the_end() ? KeyStream::kThorough : KeyStream::kPlain;
  if (!m_side_access) m_side_access.reset(new Access(m_owner, m_prebuilt, reader));
  return *m_side_access;
}

GroupLeaves &Streams::groups() {
  if (!m_groups) m_groups.reset(new GroupLeaves(m_owner));
  return *m_groups;
}

KeyQueue &Streams::queue(KeySource source) {
  if (source != kIndexDives && source != kPartitionKeys) {
    if (source != m_source) access().keys().forget();
    m_source = source;
  }
  std::unique_ptr<ServerQueue> &queue = m_queues[source];
  if (queue) return *queue;
  Access *fed = m_access.get();
  if (source == kIndexDives)
    m_dives.reset(fed = new Access(m_owner, m_prebuilt,
                                   estimate::uses_nodes(current_thd)
                                       ? KeyStream::kEstimatingFromNodes
                                       : KeyStream::kEstimatingFromLeaves));
  else if (source == kPartitionKeys)
    fed = &side_access();
  queue.reset(new ServerQueue(*fed));
  return *queue;
}

ChangeStream &Streams::inserts() {
  if (!m_inserts) m_inserts.reset(new ChangeStream(m_owner));
  return *m_inserts;
}

void Streams::join_with(Streams &outer, dict_index_t &index, Key sample,
                        const Field *const *sources) {
  m_link.reset(new JoinLink(outer.access(), access(), index, std::move(sample), sources));
}

void Streams::before_join_search() {
  if (m_link)
    m_link->before_search();
  else if (m_access)
    m_access->capture();
}

}  // namespace prefetch
}  // namespace outrider
