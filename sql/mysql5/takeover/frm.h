// SPDX-License-Identifier: GPL-2.0-only
// The facts in a table's .frm file that MariaDB's reader skips, or fails on.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "mysql5/bytes.h"

namespace outrider {
namespace mysql5 {

struct TableFacts {
  /** Of the server that wrote it, such as 50720. */
  unsigned version = 0;
  std::string engine, partitioning, compression, encryption;
  /** The table's own and its partitions'. */
  std::set<std::string> tablespaces;
  std::set<unsigned> collations;
  struct Parser {
    std::string index, name;
  };
  std::vector<Parser> parsers;
  /** InnoDB, MyISAM or partitioned: the server's code decides where a row or key goes. */
  bool is_laid_out_by_server = false;
  bool has_json = false, has_generated = false;

  bool is_from_mysql_57() const { return version / 100 == 507; }
};

/** Throws Damaged. */
TableFacts read_table_facts(Bytes file);

}  // namespace mysql5
}  // namespace outrider
