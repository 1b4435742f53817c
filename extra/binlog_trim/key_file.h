// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <string>
#include <vector>

#include "binlog/reader/events.h"

namespace outrider {
namespace binlog {

/** Decrypts with key 1 of a file_key_management file, whose lines are "id;hex". */
class KeyFile final : public Cipher {
 public:
  /** @return what is wrong, or nothing */
  std::string load(const std::string &path);
  /** Between AES_CBC and AES_CTR. */
  void switch_algorithm() { m_counter_mode = !m_counter_mode; }

  bool select_key(uint32_t) override { return true; }
  bool decrypt(const uint8_t *iv, const uint8_t *from, size_t length,
               uint8_t *to) override;

 private:
  std::vector<uint8_t> m_key;
  bool m_counter_mode = false;
};

}  // namespace binlog
}  // namespace outrider
