// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <openssl/evp.h>

#include <memory>
#include <string>

namespace outrider {
namespace mysql5 {

/** The pair with which a client that has no TLS encrypts its password. */
class RsaKeys {
 public:
  /** Reads a private key. If the file does not exist, makes one that lasts for this run.
   */
  explicit RsaKeys(const char *file);

  /** Empty if there is no key. */
  const std::string &public_pem() const { return m_public_pem; }

  /** @return nothing if that fails */
  std::string decrypt(const unsigned char *cipher, size_t length) const;

 private:
  std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> m_key{nullptr, EVP_PKEY_free};
  std::string m_public_pem;
};

}  // namespace mysql5
}  // namespace outrider
