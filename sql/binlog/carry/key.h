// SPDX-License-Identifier: GPL-2.0-only
/* The redo log outlives the binary logs, and goes into backups. So what it carries is
encrypted, with a key that only the marker file has, and only until the log is closed. */
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace outrider {
namespace carry {

using Key = std::array<uint8_t, 32>;

/** Encrypts or decrypts bytes that belong at this offset of the log, with AES in counter
mode. A key serves one log, which carries no offset twice. @return whether that failed */
bool apply_key(const Key &key, uint64_t offset, std::string &bytes);

}  // namespace carry
}  // namespace outrider
