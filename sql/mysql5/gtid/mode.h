// SPDX-License-Identifier: GPL-2.0-only
/* MySQL's GTIDs. docs/internals/gtids.md tells how the parts of this folder fit. */
#pragma once

#include <atomic>
#include <cstddef>
#include <string>

namespace outrider {
namespace gtid {

enum class Enforcement { kOff, kOn, kWarn };

/** What the options ask for. They are read in 5.7 mode only. */
struct Settings {
  bool wants_gtids = false;
  Enforcement enforcement = Enforcement::kOff;
  bool keeps_safe_position = false;
};
extern Settings settings;

/** Set once, before any session exists. */
extern bool has_started;

/** Whether every group that is logged gets a GTID. */
inline bool is_on() { return has_started; }

struct Counters {
  std::atomic<size_t> groups_translated, groups_skipped, empty_groups,
      positions_recovered;
};
extern Counters counters;

/** MySQL's numbers, which tools match on. */
enum Error : unsigned {
  kMalformedSet = 1772,
  kMalformedGtid = 1774,
  kInsideTransaction = 1766,
  kInsideRoutine = 1765,
  kPositionWithAutoPosition = 1776,
  kAutoPositionNeedsGtids = 1777,
  kNextNeedsGtids = 1781,
  kAnonymousWithGtids = 1782,
  kMixesEngines = 1785,
  kCreatesFromSelect = 1786,
  kTemporaryInTransaction = 1787,
  kNextIsSpent = 1837,
  kExecutedIsNotEmpty = 1840,
  kSkipCounterWithGtids = 1858,
  kWaitNeedsGtids = 3062,
  kWaitsForOwnGtid = 3173,
};

/** Gives the current session the error. @return true */
bool refuse(unsigned error, const std::string &message);

}  // namespace gtid
}  // namespace outrider
