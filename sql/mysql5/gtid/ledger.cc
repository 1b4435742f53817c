// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "ledger.h"

#include <algorithm>

namespace outrider {
namespace gtid {

Ledger &ledger() {
  static Ledger only;
  return only;
}

void Ledger::load(const Uuid &own, const Set &logged, const Saved &saved) {
  const Lock lock(m_mutex);
  m_own = own;
  m_logged = logged;
  m_unlogged = saved.unlogged + saved.executed - logged;
  m_known = m_logged + m_unlogged;
  m_lost = saved.lost - (saved.lost - logged);
  m_executed = m_known - m_lost;
}

Saved Ledger::to_save() const {
  const Lock lock(m_mutex);
  return {m_unlogged, {}, m_lost, {}};
}

void Ledger::reset() {
  const Lock lock(m_mutex);
  m_logged = m_unlogged = m_oldest_head = m_lost = m_known = m_executed = Set();
  m_pending.clear();
}

Set Ledger::executed() const {
  const Lock lock(m_mutex);
  return m_executed;
}

bool Ledger::is_executed(const Gtid &gtid) const {
  const Lock lock(m_mutex);
  return m_executed.contains(gtid);
}

Set Ledger::known() const {
  const Lock lock(m_mutex);
  return m_known;
}

Set Ledger::logged() const {
  const Lock lock(m_mutex);
  return m_logged;
}

Set Ledger::purged() const {
  const Lock lock(m_mutex);
  return m_unlogged + m_oldest_head;
}

void Ledger::set_oldest_head(const Set &head) {
  const Lock lock(m_mutex);
  m_oldest_head = head;
}

bool Ledger::start_from(const Set &purged) {
  const Lock lock(m_mutex);
  const auto is_held = [](const std::pair<const THD *const, Claim> &entry) {
    return entry.second.state == Claim::kHeld;
  };
  if (!m_known.empty() || std::any_of(m_claims.begin(), m_claims.end(), is_held))
    return false;
  m_unlogged = m_known = m_executed = purged;
  m_changed.notify_all();
  return true;
}

void Ledger::mark_lost(const Gtid &gtid) {
  const Lock lock(m_mutex);
  m_lost += gtid;
  m_executed -= gtid;
}

bool Ledger::is_claimed(const Gtid &gtid) const {
  for (const auto &entry : m_claims) {
    const Claim &claim = entry.second;
    if (claim.gtid == gtid &&
        (claim.state == Claim::kHeld || claim.state == Claim::kLost))
      return true;
  }
  return false;
}

/** A kill does not signal our condition, so the wait is short. */
void Ledger::wait_a_moment(THD *thd, Lock *lock) {
  m_changed.wait_for(*lock, std::chrono::milliseconds(50));
  lock->unlock();
  thd->check_killed(true);
  lock->lock();
}

Claim::State Ledger::claim(THD *thd, const Gtid &gtid,
                           const std::function<bool()> &gives_up) {
  release(thd);
  Lock lock(m_mutex);
  const auto is_pending = [&] {
    return m_known.contains(gtid) && !m_executed.contains(gtid) && !m_lost.contains(gtid);
  };
  while (is_claimed(gtid) || is_pending()) {
    if (thd->killed || (gives_up && gives_up())) return Claim::kNone;
    wait_a_moment(thd, &lock);
  }
  const Claim::State state = m_executed.contains(gtid) ? Claim::kRedundant
                             : m_lost.contains(gtid)   ? Claim::kLost
                                                       : Claim::kHeld;
  m_claims[thd] = {state, gtid};
  return state;
}

Claim Ledger::claim_of(const THD *thd) const {
  const Lock lock(m_mutex);
  const auto found = m_claims.find(thd);
  return found == m_claims.end() ? Claim{Claim::kNone, {}} : found->second;
}

void Ledger::abandon(const THD *thd) {
  const Lock lock(m_mutex);
  m_claims.at(thd).state = Claim::kSpent;
  m_changed.notify_all();
}

void Ledger::release(const THD *thd) {
  const Lock lock(m_mutex);
  if (m_claims.erase(thd)) m_changed.notify_all();
}

void Ledger::execute_unlogged(const THD *thd) {
  const Lock lock(m_mutex);
  Claim &claim = m_claims.at(thd);
  DBUG_ASSERT(claim.state == Claim::kHeld || claim.state == Claim::kLost);
  if (!m_logged.contains(claim.gtid)) m_unlogged += claim.gtid;
  m_lost -= claim.gtid;
  m_known += claim.gtid;
  m_executed += claim.gtid;
  claim.state = Claim::kSpent;
  m_changed.notify_all();
}

bool Ledger::take(const THD *thd, bool may_draw, Visible visible, Gtid *gtid) {
  const Lock lock(m_mutex);
  const auto own = m_claims.find(thd);
  if (own != m_claims.end()) {
    if (own->second.state != Claim::kHeld) return false;
    own->second.state = Claim::kSpent;
    *gtid = own->second.gtid;
  } else {
    if (!may_draw) return false;
    *gtid = m_known.first_missing({m_own, 1});
    while (is_claimed(*gtid)) *gtid = m_known.first_missing({m_own, gtid->number + 1});
  }
  DBUG_ASSERT(!m_known.contains(*gtid));
  m_logged += *gtid;
  m_known += *gtid;
  m_pending.push_back({thd, *gtid, visible});
  return true;
}

void Ledger::publish(const THD *thd, bool has_finished_xa) {
  const Lock lock(m_mutex);
  const auto is_ready = [&](const Pending &entry) {
    return entry.thd == thd && (has_finished_xa || entry.visible != Visible::kAfterXa);
  };
  const auto own = std::find_if(m_pending.begin(), m_pending.end(), is_ready);
  if (own == m_pending.end()) return;
  // Sessions wake in any order, and the set should show no gap for that.
  const bool follows_others = own->visible == Visible::kInLogOrder;
  const auto end = std::next(own);
  const auto publishes = [&](const Pending &entry) {
    const bool is_visible =
        is_ready(entry) || (follows_others && entry.visible == Visible::kInLogOrder);
    if (is_visible) m_executed += entry.gtid;
    return is_visible;
  };
  m_pending.erase(std::remove_if(m_pending.begin(), end, publishes), end);
  m_changed.notify_all();
}

bool Ledger::wait_for(THD *thd, const Set &wanted, double seconds) {
  using Time = std::chrono::steady_clock;
  const Time::time_point start = Time::now();
  Lock lock(m_mutex);
  while (!m_executed.contains(wanted)) {
    const std::chrono::duration<double> waited = Time::now() - start;
    if (thd->killed || (seconds > 0 && waited.count() >= seconds)) return false;
    wait_a_moment(thd, &lock);
  }
  return true;
}

}  // namespace gtid
}  // namespace outrider
