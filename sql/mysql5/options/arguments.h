// SPDX-License-Identifier: GPL-2.0-only
// The options from the files and the command line, before upstream parses them.
#pragma once

#include <string>
#include <vector>

namespace outrider {
namespace mysql5 {

struct Option {
  /** With dashes, and without "loose-". Empty for what is no option. */
  std::string name;
  std::string value;
  bool has_value = false;
  /** As it was given. Upstream knows its markers by their address. */
  std::vector<char *> words;

  /** Turns skip-NAME, disable-NAME and enable-NAME into NAME with a value. */
  Option without_prefix() const;
  bool is_on() const;
  /** Whether the value is in a list such as "OFF|0", in any case. */
  bool is_one_of(const char *values) const;
};

class Arguments {
 public:
  /** Takes what load_defaults() made, with its file markers. */
  Arguments(int count, char **words);

  /** The last setting of an option. It may be cut to as few as `shortest` letters. */
  const Option *find(const char *name, size_t shortest = std::string::npos) const;
  std::string value(const char *name, const std::string &fallback = "",
                    size_t shortest = std::string::npos) const;
  bool is_on(const char *name, size_t shortest = std::string::npos) const;

  /** Each takes options in the form "name=value". */
  void add_defaults(const std::vector<std::string> &settings);
  void add_overrides(const std::vector<std::string> &settings);
  static Option made_from(const std::string &setting);

  /** The result lasts as long as the process. */
  void hand_over(int *count, char ***words) const;

  std::vector<Option> options;

 private:
  char *m_program;
};

/** The parts between separators, without empty ones. */
std::vector<std::string> split(const std::string &list, char separator);

}  // namespace mysql5
}  // namespace outrider
