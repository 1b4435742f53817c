// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "fsp0sysspace.h"

#include "durability/definitions.h"
#include "durability/file_changes.h"
#include "durability/file_kinds.h"
#include "folder_syncs.h"

#include <mutex>
#include <set>

namespace outrider {
namespace durability {

namespace {

/** Nothing else is locked, and no disk is waited for, while it is held. */
std::mutex mutex;
std::set<std::string> folders_for_checkpoint;

void leave_to_checkpoint(const char *path) {
  if (!binlog::definitions_are_synced()) return;
  const std::lock_guard<std::mutex> lock(mutex);
  folders_for_checkpoint.insert(files::folder_of(path));
}

/** A new redo log counts only once it has been renamed. */
bool is_dispensable(const char *path) {
  if (files::has_extension(path, {".cfg"}) ||
      !strcmp(files::last_part(path), "ib_logfile101"))
    return true;
  for (const Datafile &file : srv_tmp_space)
    if (file.filepath() && !strcmp(file.filepath(), path)) return true;
  return false;
}

void sync_or_end(const std::string &folder) {
  if (const int cause = files::sync_path(folder))
    ib::fatal() << "Cannot sync the folder '" << folder << "': " << strerror(cause);
}

}  // namespace

bool file_created(const char *path) {
  if (!files::has_extension(path, {".ibd"}))
    return !is_dispensable(path) && files::sync_name(path);
  leave_to_checkpoint(path);
  return false;
}

void file_removed(const char *path) {
  if (!is_dispensable(path)) files::name_changed(path);
}

void file_renamed(const char *from, const char *to) {
  for (const char *path : {to, from}) {
    leave_to_checkpoint(path);
    files::name_changed(path);
  }
}

void sync_folders_before_checkpoint() {
  // Checkpoints do not overlap, so none can pass the syncs of this one.
  std::set<std::string> folders;
  {
    const std::lock_guard<std::mutex> lock(mutex);
    folders.swap(folders_for_checkpoint);
  }
  for (const std::string &folder : folders)
    if (binlog::wants_definition_sync()) sync_or_end(folder);
}

void sync_renamed_redo_log(const char *path) { sync_or_end(files::folder_of(path)); }

}  // namespace durability
}  // namespace outrider
