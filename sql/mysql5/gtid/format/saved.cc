// SPDX-License-Identifier: GPL-2.0-only
#include "saved.h"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace outrider {
namespace gtid {

namespace {

std::string take_value(Bytes *text, const char *name) {
  if (text->take_until('=') != name) throw Damaged();
  return text->take_until('\n');
}

RunningStatement parse_running(const std::string &line) {
  std::istringstream words(line);
  std::string gtid;
  RunningStatement statement = {};
  if (!(words >> gtid >> statement.server_id >> statement.checksum >> statement.drops))
    throw Damaged();
  statement.gtid = Gtid::parse(gtid);
  return statement;
}

}  // namespace

Saved Saved::parse(const std::string &text) {
  Bytes rest(text);
  if (take_value(&rest, "format") != "1") throw Damaged();
  Saved saved;
  saved.unlogged = Set::parse(take_value(&rest, "unlogged"));
  saved.executed = Set::parse(take_value(&rest, "executed"));
  saved.lost = Set::parse(take_value(&rest, "lost"));
  while (rest.text() != "end\n")
    saved.running.push_back(parse_running(take_value(&rest, "running")));
  return saved;
}

std::string Saved::text() const {
  std::ostringstream text;
  text << "format=1\nunlogged=" << unlogged.text(",")
       << "\nexecuted=" << executed.text(",") << "\nlost=" << lost.text(",") << '\n';
  for (const RunningStatement &statement : running)
    text << "running=" << statement.gtid.text() << ' ' << statement.server_id << ' '
         << statement.checksum << ' ' << statement.drops << '\n';
  return text.str() + "end\n";
}

Uuid uuid_in_options(const std::string &text) {
  const auto is_decoration = [](char c) {
    return isspace(uint8_t(c)) || c == '"' || c == '\'';
  };
  std::istringstream lines(text);
  std::string value;
  for (std::string line; getline(lines, line);) {
    line.erase(std::min(line.find('#'), line.size()));
    line.erase(std::remove_if(line.begin(), line.end(), is_decoration), line.end());
    for (const std::string name : {"server-uuid=", "server_uuid="})
      if (line.rfind(name, 0) == 0) value = line.substr(name.size());
  }
  return parse_uuid(value);
}

}  // namespace gtid
}  // namespace outrider
