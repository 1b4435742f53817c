// SPDX-License-Identifier: GPL-2.0-only
#pragma once

namespace outrider {

/** @return DIR if this program is DIR/bin/NAME of an installation, else `fallback` */
const char *install_dir(const char *fallback);

}  // namespace outrider
