// SPDX-License-Identifier: GPL-2.0-only
/* Makes a file's creation, renaming or removal durable before anything depends on it.

A statement collects its changes, so that one sync of a folder serves many. It syncs them
before it writes to the DDL log or the binary log, and before it ends. A thread that runs
no statement syncs each change at once. Nothing here acts unless definitions are synced.

A sync that fails is always logged. Where the caller cannot turn back, the statement goes
on, so that the tables and the logs agree, and then ends with the error. */
#pragma once

#include <memory>
#include <string>

class THD;
struct handlerton;
struct TABLE;

namespace outrider {
namespace files {

struct Changes;

/** Collects this thread's changes while it lives. */
class Statement {
 public:
  explicit Statement(THD *thd);
  Statement(const Statement &) = delete;
  Statement &operator=(const Statement &) = delete;
  ~Statement();

  /** Call once the tables are closed, and before other sessions may use them. */
  void tables_closed();

  Changes &changes();
  Changes *changes_if_any() { return changes_.get(); }

 private:
  THD *const thd_;
  Statement *const outer_;
  std::unique_ptr<Changes> changes_;
};

/** For a file or folder that was created, renamed or removed without mysys. */
void name_changed(const char *path);

/** InnoDB writes a sequence outside any transaction, so no commit syncs it. */
void sequence_written(TABLE *table, handlerton *engine, bool by_function);

/** Syncs what this thread's statement has changed so far. */
void sync_changes();

// These are for callers that can turn back: they raise the error and return true.

/** Syncs a file's contents and its name. */
bool sync_file(const char *path);
/** Syncs only the name of a file or folder. */
bool sync_name(const char *path);
/** Syncs the tables that the statement has created, now that it has filled them. */
bool sync_copied_tables();

/** With its final slash. */
std::string folder_of(const char *path);
/** Heeds no switch, and logs nothing. @return errno, or 0 if it is synced or gone */
int sync_path(const std::string &path);

/** Where to write a file that will replace `path`. DROP DATABASE removes a leftover. */
inline std::string draft_of(const char *path) { return std::string(path) + ".draft.BAK"; }

}  // namespace files
}  // namespace outrider
