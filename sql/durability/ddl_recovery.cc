// SPDX-License-Identifier: GPL-2.0-only
#include "ddl_recovery.h"

#include <unistd.h>

#include <string>

namespace outrider {
namespace ddl {

bool is_recovering, owns_dropped_name, owns_new_name;

const char *path_with(const char *extension, const char *first, const char *second) {
  const auto exists = [extension](const char *path) {
    return !access((std::string(path) + extension).c_str(), F_OK);
  };
  return !exists(first) && exists(second) ? second : first;
}

}  // namespace ddl
}  // namespace outrider
