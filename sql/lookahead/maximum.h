// SPDX-License-Identifier: GPL-2.0-only
#pragma once

struct my_option;

namespace outrider {

/** What --maximum-innodb-prefetch-pages gave, or the variable's own maximum. */
extern unsigned maximum_prefetch_pages;

/** Upstream stores a plugin option's maximum in its value, where it limits nothing. */
void keep_maximum_apart(my_option &option);

}  // namespace outrider
