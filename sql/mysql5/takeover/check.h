// SPDX-License-Identifier: GPL-2.0-only
// The check that a stage runs on a shadow. Each part adds to the report.
#pragma once

#include <string>

#include "catalog.h"
#include "report.h"
#include "room.h"
#include "sql.h"

struct TABLE;

namespace outrider {
namespace mysql5 {

/** Follows a DROP in a remedy. */
const char kThenRewrite[] = "; (then create it without what the error names)";

struct Check {
  Sql &sql;
  Report &report;
  /** Whether InnoDB is the directory's own. */
  bool has_data;
  std::string real_directory;
  Room &room;
};

void check(bool has_data, const std::string &real_directory, Report &report);

/** Accounts, plugins, XA and a replica's position. */
void check_server(const Check &check);
void check_table(const Check &check, const Object &table);
/** Reads a table that will be copied: its JSON, and what its generated columns become. */
void check_rows(const Check &check, TABLE *table, const Object &object);
/** Whether a table has to be copied, and whether the copy would succeed.
@param is_outdated  whether CHECK TABLE FOR UPGRADE asks for a copy */
void check_copy(const Check &check, const Object &table, const TableFacts &facts,
                bool is_outdated);
/** Whether the disks have room for what the upgrade adds before it copies any table. */
void check_room_to_start(const Check &check);
/** Routines, events, triggers and views. */
void check_stored_code(const Check &check);

}  // namespace mysql5
}  // namespace outrider
