// SPDX-License-Identifier: GPL-2.0-only
/* The index file's text, as a power cut or an editor may leave it. The server's reader
skips a last line without its newline, and stops at an empty one. This includes no server
header. */
#pragma once

#include <functional>
#include <sstream>
#include <string>

namespace outrider {
namespace binlog {

struct TidyIndex {
  /** One name a line, each with its newline. */
  std::string text;
  /** The first line that is not text, or 0. The rest is then meaningless. */
  size_t bad_line = 0;
};

/** @param exists  tells a whole name from the start of one, where a write was cut off */
inline TidyIndex tidy_index_text(std::string text,
                                 const std::function<bool(const std::string &)> &exists) {
  const char kByteOrderMark[] = "\xEF\xBB\xBF", kBlanks[] = " \t\r";
  if (!text.compare(0, 3, kByteOrderMark)) text.erase(0, 3);
  TidyIndex tidy;
  // The marks of UTF-16, whose zeros would pass for a torn write.
  if (!text.compare(0, 2, "\xFF\xFE") || !text.compare(0, 2, "\xFE\xFF"))
    tidy.bad_line = 1;
  std::istringstream lines(text);
  std::string name;
  for (size_t number = 1; std::getline(lines, name); number++) {
    const size_t last_zero = name.rfind('\0');
    const bool may_be_torn = last_zero != std::string::npos || lines.eof();
    name.erase(0, last_zero + 1);
    name.erase(name.find_last_not_of(kBlanks) + 1);
    name.erase(0, name.find_first_not_of(kBlanks));
    if (may_be_torn &&
        (name.empty() || !exists(name) ||
         ('\n' + tidy.text).find('\n' + name + '\n') != std::string::npos)) {
      if (lines.peek() != EOF && !tidy.bad_line) tidy.bad_line = number;
    } else if (!name.empty()) {
      tidy.text += name + '\n';
    }
  }
  return tidy;
}

}  // namespace binlog
}  // namespace outrider
