// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"

#include "key.h"

#include <my_crypt.h>
#include <myisampack.h>

namespace outrider {
namespace carry {

bool apply_key(const Key &key, uint64_t offset, std::string &bytes) {
  uchar counter[MY_AES_BLOCK_SIZE] = {};
  mi_int8store(counter + 8, offset / MY_AES_BLOCK_SIZE);
  const size_t lead = offset % MY_AES_BLOCK_SIZE;
  bytes.insert(0, lead, '\0');
  uchar *const place = reinterpret_cast<uchar *>(&bytes[0]);
  uint length = uint(bytes.size());
  const int error = my_aes_crypt(
      MY_AES_CTR, ENCRYPTION_FLAG_ENCRYPT | ENCRYPTION_FLAG_NOPAD, place, length, place,
      &length, key.data(), uint(key.size()), counter, sizeof counter);
  bytes.erase(0, lead);
  return error != MY_AES_OK;
}

}  // namespace carry
}  // namespace outrider
