// SPDX-License-Identifier: GPL-2.0-only
#include <my_config.h>

#include "install_dir.h"

#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace outrider {

const char *install_dir(const char *fallback) {
  static char folder[PATH_MAX];
  if (!realpath("/proc/self/exe", folder)) return fallback;
  for (int levels = 0; levels < 2; levels++) {
    char *slash = strrchr(folder, '/');
    if (!slash) return fallback;
    *slash = '\0';
  }
  char marker[PATH_MAX + 32];
  const int length = snprintf(marker, sizeof marker, "%s/%s/english/errmsg.sys", folder,
                              &SHAREDIR[strlen(DEFAULT_MYSQL_HOME)]);
  return length > 0 && *folder && access(marker, R_OK) == 0 ? folder : fallback;
}

}  // namespace outrider
