// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "mysql5/mode.h"

class String;
class THD;

namespace outrider {
namespace mysql5 {

/** For SET: leaves out the flags that only MySQL has, with a note for each. They choose
among plans, and so change no result.
@return `given`, or `buffer` with the other flags */
String *without_mysqls_flags(THD *thd, const char *variable, String *given,
                             String *buffer);

}  // namespace mysql5
}  // namespace outrider
