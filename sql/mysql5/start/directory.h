// SPDX-License-Identifier: GPL-2.0-only
/* The data directory, as the options name it, and what we remember in it.

The file outrider_mysql5 makes 5.7 mode last. It has two lines: "format=1", and
"state=upgrading" or "state=ready".

mariadb-backup does not copy that file, so mysql/outrider_mysql5.opt keeps the mode too.
It has "format=1", and "verified=yes" or "verified=no": whether every table's rows and
indexes were found to be where we look for them. With "format=3", that also holds of the
indexes on virtual columns. Under lower numbers, fewer functions had 5.7's values. */
#pragma once

#include <string>

#include "mysql5/options/arguments.h"

namespace outrider {
namespace mysql5 {

class Directory {
 public:
  enum State { kUnmarked, kUpgrading, kReady };

  explicit Directory(const Arguments &arguments);

  /** Whether MySQL 5.x was the last server to run on it. */
  bool is_from_mysql() const;

  /** Whether a MySQL server runs on it now. */
  bool is_in_use() const;

  /** Removes MySQL's further redo logs, if ours has replaced the first. */
  void drop_old_redo_logs() const;

  State state() const;
  void set_state(State state) const;

  /** Absolute. */
  std::string path, redo_folder;

 private:
  std::string redo_header() const;
};

/** Whether a directory needs 5.7 mode, judged by its path alone. */
bool is_marked(const std::string &path);

enum class Verified { kNothing, kLayout, kAll };

void write_record_for_backups(const std::string &path, Verified verified);
Verified verified_in(const std::string &path);

/** While it lives, a server that was started as root uses files as its --user. */
class AsServerUser {
 public:
  explicit AsServerUser(const Arguments &arguments);
  AsServerUser(const AsServerUser &) = delete;
  AsServerUser &operator=(const AsServerUser &) = delete;
  ~AsServerUser();

  /** Makes a folder for that user, even where only root may write. */
  static void make_folder(const Arguments &arguments, const std::string &path);

 private:
  bool m_is_switched = false;
};

}  // namespace mysql5
}  // namespace outrider
