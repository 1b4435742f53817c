// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "directory.h"

namespace outrider {
namespace mysql5 {

/** 5.7 names an unnamed binary or relay log after the host. Stock and earlier MySQL name
it after the pid file. If the directory has logs of both names, the later ones go on. */
void name_logs_after_host(const Directory &directory, Arguments *arguments);

}  // namespace mysql5
}  // namespace outrider
