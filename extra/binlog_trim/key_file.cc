// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <my_crypt.h>

#include "key_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>

namespace outrider {
namespace binlog {

std::string KeyFile::load(const std::string &path) {
  // The plugin's own limit.
  std::string text(size_t{1} << 20, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(&text[0], std::streamsize(text.size()));
  if (!file.is_open() || file.bad()) {
    const char *cause = strerror(errno);
    return "cannot read '" + path + "': " + cause;
  }
  text.resize(size_t(file.gcount()));

  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    char id[12], digits[66];
    const std::string line = text.substr(start, end - start);
    start = end + 1;
    if (sscanf(line.c_str(), " %11[0-9];%65[0-9a-fA-F]", id, digits) != 2 ||
        std::stoull(id) != 1)
      continue;
    const std::string hex = digits;
    if (hex.size() != 32 && hex.size() != 48 && hex.size() != 64) break;
    m_key.clear();
    for (size_t i = 0; i < hex.size(); i += 2)
      m_key.push_back(uint8_t(std::stoul(hex.substr(i, 2), nullptr, 16)));
    return "";
  }
  return "'" + path + "' has no line \"1;KEY\" with 32, 48 or 64 hexadecimal digits." +
         " If the file is encrypted, decrypt it first.";
}

bool KeyFile::decrypt(const uint8_t *iv, const uint8_t *from, size_t length,
                      uint8_t *to) {
  my_aes_mode mode = MY_AES_CBC;
#ifdef HAVE_EncryptAes128Ctr
  if (m_counter_mode) mode = MY_AES_CTR;
#endif
  uint written = uint(length);
  return !my_aes_crypt(mode, ENCRYPTION_FLAG_DECRYPT | ENCRYPTION_FLAG_NOPAD, from,
                       uint(length), to, &written, m_key.data(), uint(m_key.size()), iv,
                       kIvBytes);
}

}  // namespace binlog
}  // namespace outrider
