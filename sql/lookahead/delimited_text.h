// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <string>
#include <vector>

namespace outrider {

/** A second, read-only look at the lines that LOAD DATA has in its buffer. Upstream's
parser consumes its input, so it cannot be run early. This one only guesses: it takes the
text as bytes, and a line that it misreads costs a read and nothing else. */
class DelimitedText {
 public:
  struct Format {
    std::string field_end, line_end, line_start, enclosure, escape;
  };

  struct Value {
    std::string text;
    bool is_null;
  };

  explicit DelimitedText(Format format) : m_format(std::move(format)) {}

  /** @return where the next line begins; nullptr if this one does not end before `end` */
  const char *read_line(const char *position, const char *end,
                        std::vector<Value> &values) const;

 private:
  /** @return the terminator that follows the value, or nullptr */
  const char *read_value(const char *position, const char *end, Value &value) const;
  bool ends_value(const char *position, const char *end) const;

  const Format m_format;
};

}  // namespace outrider
