// SPDX-License-Identifier: GPL-2.0-only
/* Which GTIDs this server has, and who is about to add one.

A GTID is claimed by gtid_next or by an applier, or else drawn when its group is logged.
It is pending from then until its rows are visible, and executed after that.

The ledger's mutex comes after every other latch, and nothing is locked or written under
it. */
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "format/saved.h"

class THD;

namespace outrider {
namespace gtid {

struct Claim {
  enum State {
    kNone,
    kHeld,
    /** The GTID is executed already, so its group is to be skipped. */
    kRedundant,
    /** Its group is in the log, but a crash took it from the engine. */
    kLost,
    kSpent
  };

  State state;
  Gtid gtid;
};

/** When the rows of a logged group become visible. */
enum class Visible { kInLogOrder, kAtOnce, kAfterXa };

class Ledger {
 public:
  /** Call it once, before any other function. */
  void load(const Uuid &own, const Set &logged, const Saved &saved);
  /** What a later load() needs, apart from the running statements. */
  Saved to_save() const;
  void reset();

  const Uuid &own_uuid() const { return m_own; }
  Set executed() const;
  bool is_executed(const Gtid &gtid) const;
  /** With the pending and the lost ones. */
  Set known() const;
  Set logged() const;
  Set purged() const;

  void set_oldest_head(const Set &head);
  /** @return false, and does nothing, if any GTID is known or claimed */
  bool start_from(const Set &purged);
  void mark_lost(const Gtid &gtid);

  /** Waits while another session holds it.
  @return kNone if the session was killed, or gave up */
  Claim::State claim(THD *thd, const Gtid &gtid,
                     const std::function<bool()> &gives_up = {});
  Claim claim_of(const THD *thd) const;
  /** The claim stays, as a spent one. */
  void abandon(const THD *thd);
  void release(const THD *thd);
  /** Executes a claim that is held or lost, with nothing logged. */
  void execute_unlogged(const THD *thd);

  /** Call it under LOCK_log, and then log the group.
  @return false if the session has no GTID and may not draw one */
  bool take(const THD *thd, bool may_draw, Visible visible, Gtid *gtid);
  /** Call it when the session's group is logged and committed in order, and again after
  an XA statement has reached the engines. */
  void publish(const THD *thd, bool has_finished_xa);

  /** @param seconds  0 for no limit
  @return whether the set is executed, rather than the time over or the session killed */
  bool wait_for(THD *thd, const Set &wanted, double seconds);

 private:
  using Lock = std::unique_lock<std::mutex>;
  struct Pending {
    const THD *thd;
    Gtid gtid;
    Visible visible;
  };

  bool is_claimed(const Gtid &gtid) const;
  void wait_a_moment(THD *thd, Lock *lock);

  mutable std::mutex m_mutex;
  std::condition_variable m_changed;
  Uuid m_own = {};
  Set m_logged, m_unlogged, m_oldest_head, m_lost;
  /** The first two together, and those without the lost and pending ones. */
  Set m_known, m_executed;
  /** In the log's order. Each session has at most one entry here, and one claim. */
  std::deque<Pending> m_pending;
  std::unordered_map<const THD *, Claim> m_claims;
};

Ledger &ledger();

}  // namespace gtid
}  // namespace outrider
