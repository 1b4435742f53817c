// SPDX-License-Identifier: GPL-2.0-only
#include "arguments.h"

#include <strings.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <sstream>

extern "C" char is_file_marker(const char *word);

namespace outrider {
namespace mysql5 {

namespace {

char *kept(const std::string &text) {
  static std::deque<std::string> texts;
  texts.push_back(text);
  return &texts.back()[0];
}

bool cut_prefix(std::string *text, const char *prefix) {
  if (text->compare(0, strlen(prefix), prefix)) return false;
  text->erase(0, strlen(prefix));
  return true;
}

Option parse(char *word) {
  Option option;
  option.words = {word};
  std::string text = word;
  if (cut_prefix(&text, "--")) {
    const size_t equals = text.find('=');
    option.name = text.substr(0, equals);
    std::replace(option.name.begin(), option.name.end(), '_', '-');
    cut_prefix(&option.name, "loose-");
    option.has_value = equals != std::string::npos;
    if (option.has_value) option.value = text.substr(equals + 1);
    return option;
  }
  static const char *const kShort[][2] = {{"-h", "datadir"}, {"-b", "basedir"},
                                          {"-u", "user"},    {"-t", "tmpdir"},
                                          {"-?", "help"},    {"-V", "version"}};
  for (const auto &form : kShort) {
    if (!cut_prefix(&text, form[0])) continue;
    option.name = form[1];
    option.value = text;
    option.has_value = !text.empty();
    break;
  }
  return option;
}

}  // namespace

std::vector<std::string> split(const std::string &list, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(list);
  for (std::string part; getline(stream, part, separator);)
    if (!part.empty()) parts.push_back(part);
  return parts;
}

Option Option::without_prefix() const {
  Option plain = *this;
  const bool negates =
      cut_prefix(&plain.name, "skip-") || cut_prefix(&plain.name, "disable-");
  if (negates || cut_prefix(&plain.name, "enable-")) {
    plain.value = is_on() == negates ? "0" : "1";
    plain.has_value = true;
  }
  return plain;
}

bool Option::is_on() const { return !has_value || !is_one_of("0|OFF|FALSE"); }

bool Option::is_one_of(const char *values) const {
  const std::string wanted = '|' + value + '|';
  return value.find('|') == std::string::npos &&
         strcasestr(('|' + std::string(values) + '|').c_str(), wanted.c_str());
}

Arguments::Arguments(int count, char **words) : m_program(words[0]) {
  for (int i = 1; i < count; i++) {
    if (is_file_marker(words[i])) {
      options.emplace_back();
      options.back().words = {words[i], words[i + 1]};
      i++;
      continue;
    }
    Option option = parse(words[i]);
    // The server takes no operands, so a plain word is the value of what precedes it.
    if (!option.name.empty() && !option.has_value && i + 1 < count &&
        *words[i + 1] != '-') {
      option.words.push_back(words[++i]);
      option.value = words[i];
      option.has_value = true;
    }
    options.push_back(option);
  }
}

const Option *Arguments::find(const char *name, size_t shortest) const {
  const size_t needed = std::min(shortest, strlen(name));
  for (auto option = options.rbegin(); option != options.rend(); ++option) {
    const std::string given = option->without_prefix().name;
    if (given.size() >= needed && !strncmp(name, given.c_str(), given.size()))
      return &*option;
  }
  return nullptr;
}

std::string Arguments::value(const char *name, const std::string &fallback,
                             size_t shortest) const {
  const Option *option = find(name, shortest);
  return option && option->has_value ? option->value : fallback;
}

bool Arguments::is_on(const char *name, size_t shortest) const {
  const Option *option = find(name, shortest);
  return option && option->without_prefix().is_on();
}

Option Arguments::made_from(const std::string &setting) {
  return parse(kept("--" + setting));
}

void Arguments::add_defaults(const std::vector<std::string> &settings) {
  // What follows the command line's marker may hold no other, so these pose as a file.
  std::vector<Option> defaults(1);
  defaults[0].words = {options.front().words.front(), kept("(mysql_compat)")};
  for (const std::string &setting : settings) defaults.push_back(made_from(setting));
  options.insert(options.begin(), defaults.begin(), defaults.end());
}

void Arguments::add_overrides(const std::vector<std::string> &settings) {
  for (const std::string &setting : settings) options.push_back(made_from(setting));
}

void Arguments::hand_over(int *count, char ***words) const {
  static std::vector<char *> all;
  all = {m_program};
  for (const Option &option : options)
    all.insert(all.end(), option.words.begin(), option.words.end());
  *count = int(all.size());
  all.push_back(nullptr);
  *words = all.data();
}

}  // namespace mysql5
}  // namespace outrider
