// SPDX-License-Identifier: GPL-2.0-only
// Counts the waits for pages: for each table, for each statement, and for the server.
#pragma once

#include <cstdint>

class handler;
class ha_handler_stats;
class Json_writer;
struct st_mysql_show_var;

namespace outrider {

/** Why a table's pages were not prefetched. */
enum class Obstacle : uint8_t {
  kNone,
  kSwitchedOff,
  kKeyExpression,
  kKeyConversion,
  kPartitions,
  kJoinBuffer,
  kOuterRows,
  kUnusedPages,
  kEvicted,
  kOtherSessions
};

const char *name_of(Obstacle obstacle);

/** All zeros is none. */
struct Waits {
  enum Kind {
    /** The thread had to start the read itself. */
    kUnforeseen,
    /** The page was already on its way. */
    kForeseen,
    kKinds
  };

  uint64_t count[kKinds];
  uint64_t micros[kKinds];
  Obstacle obstacle;
};

enum class Work : uint8_t { kQuery, kWrite, kRollback, kPurge, kReplica, kOther, kKinds };

/** Says what this thread does, where its session does not tell. */
class WorkScope {
 public:
  explicit WorkScope(Work work);
  WorkScope(const WorkScope &) = delete;
  WorkScope &operator=(const WorkScope &) = delete;
  ~WorkScope();

 private:
  const Work m_enclosing;
};

/** @param statistics  those of the table that was waited for, if any are kept */
void count_wait(Waits::Kind kind, uint64_t micros, const ha_handler_stats *statistics);

/** Adds a table's waits to its r_engine_stats in ANALYZE FORMAT=JSON. */
void print_waits(handler &file, Json_writer &writer);

/** The Innodb_page_waits_% status variables. */
extern st_mysql_show_var wait_status_variables[];

}  // namespace outrider
