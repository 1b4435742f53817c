// SPDX-License-Identifier: GPL-2.0-only
// The variables and counters of 5.7 that drivers and monitors ask for. They exist only in
// 5.7 mode.
#pragma once

class THD;

namespace outrider {
namespace mysql5 {

class Arguments;
class Directory;

/** Call it before the options are read. */
void add_variables(const Directory &directory, const Arguments &arguments);

/** Call it once plugins are loaded. */
void complete_variables();

/** block_encryption_mode, such as aes-128-ecb. Later series have their own. */
const char *block_encryption_mode(THD *thd);

/** For variables.inl, where upstream's kinds of variable are known. */
void add_constant(const char *name, const char *help, const char *value);

}  // namespace mysql5
}  // namespace outrider
