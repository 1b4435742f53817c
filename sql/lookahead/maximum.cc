// SPDX-License-Identifier: GPL-2.0-only
#include "my_global.h"
#include "my_getopt.h"

#include <climits>
#include <cstring>

#include "maximum.h"

namespace outrider {

unsigned maximum_prefetch_pages = UINT_MAX;

void keep_maximum_apart(my_option &option) {
  if (strcmp(option.name, "innodb-prefetch-pages") == 0)
    option.u_max_value = &maximum_prefetch_pages;
}

}  // namespace outrider
