// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "mysqld.h"

#include "definitions.h"

#include <atomic>

extern "C" my_bool (*my_change_needs_dir_sync)(const char *name);

namespace outrider {
namespace binlog {

my_bool sync_definitions;

namespace {

std::atomic<size_t> syncs;

my_bool change_needs_sync(const char *name) {
  for (const char *extension : {".frm", ".par", ".TRG", ".TRN"})
    if (!strcmp(fn_ext2(name), extension)) return wants_definition_sync();
  return false;
}

const bool installed = (my_change_needs_dir_sync = change_needs_sync);

}  // namespace

bool wants_definition_sync() {
  const bool wanted =
      sync_definitions && opt_bin_log && sync_binlog_period == 1 && opt_sync_frm;
  syncs += wanted;
  return wanted;
}

size_t definition_syncs() { return syncs; }

void sync_renamed_file(const char *from, const char *to) {
  if (!wants_definition_sync()) return;
  my_sync_dir_by_file(to, MYF(0));
  my_sync_dir_by_file(from, MYF(0));
}

bool sync_database_options(File file, const char *path) {
  return wants_definition_sync() &&
         (my_sync(file, MYF(MY_WME)) || my_sync_dir_by_file(path, MYF(MY_WME)) ||
          my_sync_dir(mysql_data_home, MYF(MY_WME)));
}

void sync_dropped_database() {
  if (wants_definition_sync()) my_sync_dir(mysql_data_home, MYF(MY_WME | ME_WARNING));
}

}  // namespace binlog
}  // namespace outrider
