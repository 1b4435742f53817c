// SPDX-License-Identifier: GPL-2.0-only
#include "xid.h"

#include <cctype>
#include <cstdio>
#include <cstdlib>

#include "set.h"

namespace outrider {
namespace gtid {

namespace {

constexpr size_t kLongestPart = 64;

std::string take_part(Bytes *text) {
  if (text->take(2).text() != "X'") throw Damaged();
  const std::string digits = text->take_until('\'');
  if (digits.size() % 2 || digits.size() > 2 * kLongestPart ||
      text->take(1).text() != ",")
    throw Damaged();
  std::string part;
  for (size_t i = 0; i < digits.size(); i += 2) {
    if (!isxdigit(uint8_t(digits[i])) || !isxdigit(uint8_t(digits[i + 1])))
      throw Damaged();
    part += char(strtol(digits.substr(i, 2).c_str(), nullptr, 16));
  }
  return part;
}

std::string part_text(Bytes part) {
  std::string text = "X'";
  while (part.size()) {
    char digits[3];
    snprintf(digits, sizeof digits, "%02x", uint8_t(part.take_number(1)));
    text += digits;
  }
  return text + "',";
}

}  // namespace

std::string parse_xid(const std::string &text) {
  Bytes rest(text);
  const std::string global = take_part(&rest), branch = take_part(&rest);
  if (!isdigit(int(rest.number(0, 1)))) throw Damaged();
  std::string xid;
  append_number(strtoull(rest.text().c_str(), nullptr, 10), 4, &xid);
  xid += {char(global.size()), char(branch.size())};
  return xid + global + branch;
}

std::string xid_text(const std::string &xid) {
  const Bytes bytes(xid);
  const size_t global = bytes.number(4, 1), branch = bytes.number(5, 1);
  return part_text(bytes.part(6, global)) + part_text(bytes.part(6 + global, branch)) +
         std::to_string(bytes.number(0, 4));
}

}  // namespace gtid
}  // namespace outrider
