// SPDX-License-Identifier: GPL-2.0-only
/* MySQL's sha256_password accounts. The stored hash is "$5$", 20 bytes of salt, "$" and
the SHA-crypt. The server sends a nonce. The client answers with the password and a NUL:
in clear over TLS or a unix socket, and otherwise XORed with the nonce and encrypted with
the server's public key, for which it may first ask with the byte 1. */
#define MYSQL_SERVER
#include "mariadb.h"
#include "sql_class.h"

#include <mysql/plugin_auth.h>

#include "rsa_keys.h"
#include "sha256_crypt.h"

#include <openssl/crypto.h>

namespace {

using outrider::mysql5::RsaKeys;

const char kPrefix[] = "$5$";
const size_t kPrefixLength = sizeof kPrefix - 1, kSaltLength = 20, kNonceLength = 20;
const size_t kHashLength = kPrefixLength + kSaltLength + 1 + 43;
/** Hashing takes time by the square of the length, and anybody can ask for it. */
const size_t kMaxPasswordLength = 256;

char *private_key_path;

const RsaKeys &keys() {
  static const RsaKeys loaded(private_key_path);
  if (loaded.public_pem().empty())
    sql_print_error("sha256_password: cannot read an RSA key from '%s'",
                    private_key_path);
  return loaded;
}

std::string hash_of(const std::string &password, const std::string &salt) {
  return kPrefix + salt + '$' + outrider::mysql5::sha256_crypt(password, salt);
}

/** Printable, and with nothing that SHOW CREATE USER would have to escape. */
bool make_random(std::string *text) {
  if (my_random_bytes(reinterpret_cast<uchar *>(&(*text)[0]), int(text->size())))
    return false;
  for (char &c : *text) c = char('(' + uchar(c) % ('[' - '('));
  return true;
}

bool is_private(MYSQL_PLUGIN_VIO *vio, THD *thd) {
  MYSQL_PLUGIN_VIO_INFO link;
  vio->info(vio, &link);
  return link.protocol == MYSQL_PLUGIN_VIO_INFO::MYSQL_VIO_SOCKET ||
         vio_type(thd->net.vio) == VIO_TYPE_SSL;
}

int write_packet(MYSQL_PLUGIN_VIO *vio, const std::string &packet) {
  return vio->write_packet(vio, reinterpret_cast<const uchar *>(packet.data()),
                           int(packet.size()));
}

/** MySQL's clients expect the byte 1 before it, which write_packet() would leave out. */
bool send_public_key(THD *thd) {
  const std::string packet = '\1' + keys().public_pem();
  return my_net_write(&thd->net, reinterpret_cast<const uchar *>(packet.data()),
                      packet.size()) ||
         net_flush(&thd->net);
}

/** @return false if the exchange failed */
bool read_password(MYSQL_PLUGIN_VIO *vio, THD *thd, std::string *password) {
  std::string nonce(kNonceLength, '\0');
  if (!make_random(&nonce) || write_packet(vio, nonce + '\0')) return false;
  uchar *packet;
  int length = vio->read_packet(vio, &packet);
  if (length < 0) return false;
  if (length == 0 || (length == 1 && !*packet)) return true;

  // Clients differ on whether a unix socket counts as private.
  const bool asks_for_key = length == 1 && *packet == 1;
  if (!asks_for_key && is_private(vio, thd) && !packet[length - 1] &&
      strlen(reinterpret_cast<char *>(packet)) == size_t(length - 1)) {
    password->assign(packet, packet + length - 1);
    return true;
  }
  if (asks_for_key &&
      (send_public_key(thd) || (length = vio->read_packet(vio, &packet)) < 0))
    return false;
  *password = keys().decrypt(packet, length);
  for (size_t i = 0; i < password->size(); i++) (*password)[i] ^= nonce[i % kNonceLength];
  if (password->empty() || password->back()) return false;
  password->pop_back();
  return true;
}

int authenticate(MYSQL_PLUGIN_VIO *vio, MYSQL_SERVER_AUTH_INFO *account) {
  std::string password;
  const bool has_answer = read_password(vio, account->thd, &password);
  account->password_used =
      has_answer && password.empty() ? PASSWORD_USED_NO : PASSWORD_USED_YES;
  if (!has_answer || password.size() > kMaxPasswordLength) return CR_ERROR;
  if (!account->auth_string_length) return password.empty() ? CR_OK : CR_ERROR;
  if (account->auth_string_length != kHashLength) return CR_ERROR;
  const std::string hash =
      hash_of(password, std::string(account->auth_string + kPrefixLength, kSaltLength));
  return CRYPTO_memcmp(hash.data(), account->auth_string, kHashLength) ? CR_ERROR : CR_OK;
}

int hash_password(const char *password, size_t length, char *hash, size_t *hash_length) {
  std::string salt(kSaltLength, '\0');
  if (length > kMaxPasswordLength || *hash_length < kHashLength || !make_random(&salt))
    return 1;
  *hash_length =
      length ? hash_of(std::string(password, length), salt).copy(hash, kHashLength) : 0;
  return 0;
}

MYSQL_SYSVAR_STR(
    private_key_path, private_key_path, PLUGIN_VAR_RQCMDARG | PLUGIN_VAR_READONLY,
    "The RSA key for clients with no TLS. If the file does not exist, a key is"
    " made for each run of the server",
    nullptr, nullptr, "private_key.pem");

st_mysql_sys_var *variables[] = {MYSQL_SYSVAR(private_key_path), nullptr};
st_mysql_auth descriptor = {MYSQL_AUTHENTICATION_INTERFACE_VERSION, "sha256_password",
                            authenticate, hash_password, nullptr};

}  // namespace

// clang-format off
maria_declare_plugin(auth_sha256) {
  MYSQL_AUTHENTICATION_PLUGIN, &descriptor, "sha256_password", "Outrider",
  "MySQL's sha256_password accounts", PLUGIN_LICENSE_GPL,
  nullptr, nullptr, 0x0100, nullptr, variables, "1.0", MariaDB_PLUGIN_MATURITY_STABLE
} maria_declare_plugin_end;
// clang-format on
