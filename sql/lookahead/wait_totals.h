// SPDX-License-Identifier: GPL-2.0-only
// Apart from waits.h, which most of InnoDB includes.
#pragma once

#include <cstddef>

#include "waits.h"

namespace outrider {

/** Since the server's start. */
size_t unforeseen_waits(Work work);

}  // namespace outrider
