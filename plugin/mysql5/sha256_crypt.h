// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <string>

namespace outrider {
namespace mysql5 {

/** The 43 characters of SHA-crypt with SHA-256 and 5,000 rounds. crypt(3) cannot serve:
it cuts a salt to 16 bytes, and MySQL's has 20. */
std::string sha256_crypt(const std::string &password, const std::string &salt);

}  // namespace mysql5
}  // namespace outrider
