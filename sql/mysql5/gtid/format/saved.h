// SPDX-License-Identifier: GPL-2.0-only
/* What the binary logs cannot tell. The file outrider_gtids holds it as lines:

    format=1
    unlogged=SET      executed, but never logged here
    executed=SET      at the last clean shutdown, for a copy that has no logs
    lost=SET          logged as XA PREPARE, which a crash then took from the engine
    running=GTID SERVER_ID CHECKSUM DROPS
    end

There is a `running` line for each statement that an applier has begun. */
#pragma once

#include <vector>

#include "set.h"

namespace outrider {
namespace gtid {

struct RunningStatement {
  Gtid gtid;
  uint32_t server_id;
  /** Of its text. */
  uint32_t checksum;
  bool drops;
};

struct Saved {
  Set unlogged, executed, lost;
  std::vector<RunningStatement> running;

  /** Throws Damaged, also for a later format. */
  static Saved parse(const std::string &text);
  std::string text() const;
};

/** The UUID in the text of auto.cnf. Throws Damaged. */
Uuid uuid_in_options(const std::string &text);

}  // namespace gtid
}  // namespace outrider
