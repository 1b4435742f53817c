// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include <mysql/service_sha2.h>

#include "sha256_crypt.h"

namespace outrider {
namespace mysql5 {

namespace {

const int kRounds = 5000;

std::string sha256(const std::string &input) {
  uchar digest[32];
  my_sha256(digest, input.data(), input.size());
  return std::string(digest, digest + sizeof digest);
}

/** The text, again and again, up to a length. */
std::string repeated(const std::string &text, size_t length) {
  std::string result;
  while (result.size() < length) result += text;
  result.resize(length);
  return result;
}

std::string encode(const std::string &digest) {
  static const char kDigits[] =
      "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::string text;
  const auto add = [&](uint bits, int digits) {
    for (; digits--; bits >>= 6) text += kDigits[bits & 63];
  };
  const auto byte = [&](int index) { return uint{uchar(digest[index])}; };
  for (int group = 0; group < 10; group++) {
    const int first = group * 21;
    add(byte(first % 30) << 16 | byte((first + 10) % 30) << 8 | byte((first + 20) % 30),
        4);
  }
  add(byte(31) << 8 | byte(30), 3);
  return text;
}

}  // namespace

std::string sha256_crypt(const std::string &password, const std::string &salt) {
  const std::string alternate = sha256(password + salt + password);
  std::string input = password + salt + repeated(alternate, password.size());
  for (size_t bits = password.size(); bits; bits >>= 1)
    input += bits & 1 ? alternate : password;
  std::string digest = sha256(input);

  const std::string password_bytes = repeated(
      sha256(repeated(password, password.size() * password.size())), password.size());
  const std::string salt_bytes = repeated(
      sha256(repeated(salt, salt.size() * (16 + uchar(digest[0])))), salt.size());
  for (int round = 0; round < kRounds; round++) {
    input = round & 1 ? password_bytes : digest;
    if (round % 3) input += salt_bytes;
    if (round % 7) input += password_bytes;
    input += round & 1 ? digest : password_bytes;
    digest = sha256(input);
  }
  return encode(digest);
}

}  // namespace mysql5
}  // namespace outrider
