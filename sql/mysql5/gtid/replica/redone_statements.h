// SPDX-License-Identifier: GPL-2.0-only
/* DDL and account statements take effect before they are logged, so a crash can come
between the two. The applier therefore notes each one in outrider_gtids first. Then:

  - If recovery finishes the statement and logs it, that gets the noted GTID.
  - Recovery logs a DROP in other words, and maybe only a part of it. That is left out.
  - Otherwise the primary sends the statement again. An error which says that it is done
    already is then forgiven, and the statement is logged all the same. */
#pragma once

#include "mysql5/gtid/format/set.h"

class Query_log_event;
struct rpl_group_info;

namespace outrider {
namespace gtid {

/** Throws a mysql5::Failure if the note cannot be written. @return as apply_event() */
int apply_statement(Query_log_event *statement, rpl_group_info *group, const Gtid &gtid);

}  // namespace gtid
}  // namespace outrider
