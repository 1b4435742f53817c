// SPDX-License-Identifier: GPL-2.0-only
// Which Outrider this is, and which of its features are at work.
#pragma once

struct st_mysql_show_var;

namespace outrider {
namespace release {

/** Outrider_revision and Outrider_upstream_release. */
extern st_mysql_show_var status_variables[];

/** Writes a line for each feature to the error log. Call it once the logs are open. */
void report_features();

}  // namespace release
}  // namespace outrider
