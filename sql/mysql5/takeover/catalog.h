// SPDX-License-Identifier: GPL-2.0-only
// The tables, views and trigger files in the stage's data directory, found by their
// files.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "frm.h"

namespace outrider {
namespace mysql5 {

struct Object {
  std::string database, name;
  /** Relative, and without an extension. */
  std::string path;
  /** The names of a table's files, and its partitions'. */
  std::vector<std::string> files;

  std::string quoted_name() const;
  bool has_file(const char *extension) const;
  bool is_view() const;
  /** Throws Damaged. */
  TableFacts facts() const;
};

/** Whether only a copy of the table can be used by us, and by stock. */
bool needs_copy(const TableFacts &facts);

/** A folder's or file's name as SQL has it. */
std::string decoded(const std::string &file_name);

/** Leaves out performance_schema, which the upgrade makes anew. */
void for_each_object(const std::function<void(const Object &)> &action);

}  // namespace mysql5
}  // namespace outrider
