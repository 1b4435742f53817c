// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "ddl_recovery.h"

#include <my_sys.h>

#include <fstream>

namespace outrider {
namespace ddl {

bool follows_crash, is_recovering, owns_dropped_name, owns_new_name;

const char *path_with(const char *extension, const char *first, const char *second) {
  const auto exists = [extension](const char *path) {
    return !access((std::string(path) + extension).c_str(), F_OK);
  };
  return !exists(first) && exists(second) ? second : first;
}

std::string first_partition(const char *table) {
  // Words of length, checksum and count; a byte for each engine; a word; the names.
  constexpr size_t kWord = 4;
  std::ifstream list(std::string(table) + ".par", std::ios::binary);
  char header[3 * kWord];
  if (!list.read(header, sizeof header)) return table;
  list.seekg(MY_ALIGN(size_t{uint4korr(header + 2 * kWord)}, kWord) + kWord,
             std::ios::cur);
  std::string name;
  return std::getline(list, name, '\0') ? table + ("#P#" + name) : table;
}

void move_partition_list(const char *from, const char *definition) {
  const std::string list = std::string(from) + ".par";
  std::string to = definition;
  to.replace(to.rfind('.'), std::string::npos, ".par");
  if (!access(list.c_str(), F_OK)) my_rename(list.c_str(), to.c_str(), MYF(MY_WME));
}

}  // namespace ddl
}  // namespace outrider
