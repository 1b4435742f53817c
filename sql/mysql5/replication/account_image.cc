// SPDX-License-Identifier: GPL-2.0-only
#include "account_image.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace outrider {
namespace mysql5 {

namespace {

enum Column : unsigned {
  kHost,
  kUser,
  /** 29 of them, in the order of MariaDB's bits. */
  kFirstPrivilege,
  kSslType = 31,
  kSslCipher,
  kX509Issuer,
  kX509Subject,
  kMaxQuestions,
  kMaxUpdates,
  kMaxConnections,
  kMaxUserConnections,
  kPlugin,
  kAuthentication,
  kIsExpired,
  kLastChanged,
  kLifetime,
  kIsLocked
};

/** The second value of ENUM('N', 'Y'). */
const uint64_t kYes = 2;
const uint64_t kSuper = 1 << 15, kDeleteHistory = 1 << 29;

std::string json_string(const std::string &text) {
  std::string json = "\"";
  for (const unsigned char byte : text) {
    char escape[8];
    snprintf(escape, sizeof escape, "\\u%04x", byte);
    if (byte < ' ' || byte == '"' || byte == '\\')
      json += escape;
    else
      json += char(byte);
  }
  return json + '"';
}

}  // namespace

bool is_ignored_by_57(const std::string &plugin, const std::string &authentication) {
  const size_t kHashLength = 41;
  return plugin.empty() || plugin == "mysql_old_password" ||
         (plugin == "mysql_native_password" && !authentication.empty() &&
          authentication.size() != kHashLength);
}

AccountImage::AccountImage(Bytes *rows, const std::function<bool(unsigned)> &is_present) {
  std::vector<unsigned> columns;
  for (unsigned column = 0; column < kColumns; column++)
    if (is_present(column)) columns.push_back(column);
  if (columns.empty()) throw Damaged();
  const uint64_t nulls = rows->take_number((columns.size() + 7) / 8);
  for (size_t i = 0; i < columns.size(); i++)
    m_values[columns[i]] =
        nulls >> i & 1 ? Value{true, 0, ""} : take_value(rows, columns[i]);
}

AccountImage::Value AccountImage::take_value(Bytes *rows, unsigned column) {
  const auto text = [&](size_t length_width) {
    return Value{false, 0, rows->take(rows->take_number(length_width)).text()};
  };
  const auto number = [&](size_t width) {
    return Value{false, rows->take_number(width), ""};
  };
  if (column <= kUser || column == kPlugin) return text(1);
  if ((column >= kSslCipher && column <= kX509Subject) || column == kAuthentication)
    return text(2);
  if (column >= kMaxQuestions && column <= kMaxUserConnections) return number(4);
  if (column == kLastChanged)
    return {false, __builtin_bswap32(uint32_t(rows->take_number(4))), ""};
  return number(column == kLifetime ? 2 : 1);
}

const AccountImage::Value *AccountImage::find(unsigned column) const {
  const auto found = m_values.find(column);
  return found == m_values.end() ? nullptr : &found->second;
}

void AccountImage::apply_to_name(std::string *user, std::string *host) const {
  if (const Value *value = find(kUser)) *user = value->text;
  if (const Value *value = find(kHost)) *host = value->text;
}

void AccountImage::apply_to(AccountFacts *facts) const {
  const std::map<unsigned, const char *> texts = {
      {kSslCipher, "ssl_cipher"},
      {kX509Issuer, "x509_issuer"},
      {kX509Subject, "x509_subject"},
      {kPlugin, "plugin"},
      {kAuthentication, "authentication_string"}};
  const std::map<unsigned, const char *> numbers = {
      {kMaxQuestions, "max_questions"},
      {kMaxUpdates, "max_updates"},
      {kMaxConnections, "max_connections"},
      {kMaxUserConnections, "max_user_connections"}};
  for (const auto &member : texts)
    if (const Value *value = find(member.first))
      (*facts)[member.second] = json_string(value->text);
  for (const auto &member : numbers)
    if (const Value *value = find(member.first))
      (*facts)[member.second] = std::to_string(value->number);
  if (const Value *value = find(kSslType))
    (*facts)["ssl_type"] = std::to_string(value->number ? value->number - 1 : 0);
  if (const Value *value = find(kIsLocked))
    (*facts)["account_locked"] = value->number == kYes ? "true" : "false";
  apply_privileges(facts);
  apply_expiry(facts);
}

void AccountImage::apply_privileges(AccountFacts *facts) const {
  uint64_t access =
      strtoull((*facts)["access"].c_str(), nullptr, 10) & (kDeleteHistory - 1);
  for (unsigned column = kFirstPrivilege; column < kSslType; column++) {
    const uint64_t bit = uint64_t{1} << (column - kFirstPrivilege);
    if (const Value *value = find(column))
      access = value->number == kYes ? access | bit : access & ~bit;
  }
  (*facts)["access"] = std::to_string(access & kSuper ? access | kDeleteHistory : access);
  // With no version, the server adds the privileges that were split from these.
  facts->erase("version_id");
}

void AccountImage::apply_expiry(AccountFacts *facts) const {
  if (const Value *value = find(kLifetime))
    (*facts)["password_lifetime"] = value->is_null ? "-1" : std::to_string(value->number);
  // MariaDB marks an expired password with the time 0.
  std::string &changed = (*facts)["password_last_changed"];
  const Value *expiry = find(kIsExpired), *when = find(kLastChanged);
  if (expiry ? expiry->number == kYes : changed == "0")
    changed = "0";
  else if (when && when->number)
    changed = std::to_string(when->number);
  else if (changed.empty() || changed == "0")
    changed = std::to_string(time(nullptr));
}

}  // namespace mysql5
}  // namespace outrider
