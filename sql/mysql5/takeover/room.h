// SPDX-License-Identifier: GPL-2.0-only
// Free space on the disks, less what the upgrade is going to take for good.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "catalog.h"
#include "sql.h"

namespace outrider {
namespace mysql5 {

class Room {
 public:
  /** A disk that cannot be asked has room. */
  bool has(const std::string &path, uint64_t bytes) const;
  /** Counts a file or folder as that much larger than it is now, if there is room. */
  bool grow(const std::string &path, uint64_t bytes);

 private:
  std::vector<std::pair<std::string, uint64_t>> m_growth;
};

/** Zero if there is no such file. */
uint64_t size_of_file(const std::string &path);

/** Of its rows and indexes, in bytes. */
uint64_t size_of(Sql &sql, const Object &table);

}  // namespace mysql5
}  // namespace outrider
