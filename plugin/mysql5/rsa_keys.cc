// SPDX-License-Identifier: GPL-2.0-only
#include "rsa_keys.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include <cerrno>

namespace outrider {
namespace mysql5 {

using Context = std::unique_ptr<EVP_PKEY_CTX, decltype(&EVP_PKEY_CTX_free)>;

static EVP_PKEY *read_or_generate(const char *name) {
  EVP_PKEY *key = nullptr;
  if (FILE *file = fopen(name, "re")) {
    // The empty passphrase keeps OpenSSL from asking the terminal for one.
    key = PEM_read_PrivateKey(file, nullptr, nullptr, const_cast<char *>(""));
    fclose(file);
  } else if (errno == ENOENT) {
    const Context context(EVP_PKEY_CTX_new_id(EVP_PKEY_RSA, nullptr), EVP_PKEY_CTX_free);
    if (context && EVP_PKEY_keygen_init(context.get()) > 0 &&
        EVP_PKEY_CTX_set_rsa_keygen_bits(context.get(), 2048) > 0)
      EVP_PKEY_keygen(context.get(), &key);
  }
  return key;
}

RsaKeys::RsaKeys(const char *file) {
  m_key.reset(read_or_generate(file));
  const std::unique_ptr<BIO, decltype(&BIO_free)> pem(BIO_new(BIO_s_mem()), BIO_free);
  if (m_key && pem && PEM_write_bio_PUBKEY(pem.get(), m_key.get())) {
    char *text;
    const long length = BIO_get_mem_data(pem.get(), &text);
    m_public_pem.assign(text, length);
  }
  ERR_clear_error();
}

std::string RsaKeys::decrypt(const unsigned char *cipher, size_t length) const {
  const Context context(EVP_PKEY_CTX_new(m_key.get(), nullptr), EVP_PKEY_CTX_free);
  std::string plain(context ? EVP_PKEY_size(m_key.get()) : 0, '\0');
  size_t size = plain.size();
  const bool decrypted =
      context && EVP_PKEY_decrypt_init(context.get()) > 0 &&
      EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_PKCS1_OAEP_PADDING) > 0 &&
      EVP_PKEY_decrypt(context.get(), reinterpret_cast<unsigned char *>(&plain[0]), &size,
                       cipher, length) > 0;
  ERR_clear_error();
  plain.resize(decrypted ? size : 0);
  return plain;
}

}  // namespace mysql5
}  // namespace outrider
