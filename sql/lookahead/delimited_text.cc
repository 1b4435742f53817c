// SPDX-License-Identifier: GPL-2.0-only
#include "delimited_text.h"

#include <algorithm>
#include <cstring>

namespace outrider {

namespace {

bool is_at(const std::string &mark, const char *position, const char *end) {
  return !mark.empty() && mark.size() <= static_cast<size_t>(end - position) &&
         std::equal(mark.begin(), mark.end(), position);
}

char unescaped(char letter) {
  static const char letters[] = "0bnrtZ", meanings[] = "\0\b\n\r\t\032";
  const char *found = letter ? strchr(letters, letter) : nullptr;
  return found ? meanings[found - letters] : letter;
}

}  // namespace

bool DelimitedText::ends_value(const char *position, const char *end) const {
  return is_at(m_format.line_end, position, end) ||
         is_at(m_format.field_end, position, end);
}

const char *DelimitedText::read_value(const char *position, const char *end,
                                      Value &value) const {
  const bool is_enclosed = is_at(m_format.enclosure, position, end);
  const bool has_escape = m_format.escape != m_format.enclosure;
  bool has_null_mark = false;
  for (position += is_enclosed; position < end; position++) {
    if (has_escape && is_at(m_format.escape, position, end) && position + 1 < end) {
      has_null_mark |= *++position == 'N';
      value.text += unescaped(*position);
    } else if (is_enclosed && is_at(m_format.enclosure, position, end)) {
      if (ends_value(position + 1, end)) return position + 1;
      value.text += *position;
      // A doubled quote stands for one.
      position += is_at(m_format.enclosure, position + 1, end);
    } else if (!is_enclosed && ends_value(position, end)) {
      value.is_null = (has_null_mark && value.text.size() == 1) ||
                      (!m_format.enclosure.empty() && value.text == "NULL");
      return position;
    } else {
      value.text += *position;
    }
  }
  return nullptr;
}

const char *DelimitedText::read_line(const char *position, const char *end,
                                     std::vector<Value> &values) const {
  const size_t kMostValues = 4096;
  values.clear();
  const std::string &start = m_format.line_start;
  position = std::search(position, end, start.begin(), start.end());
  if (position == end) return nullptr;
  for (position += start.size(); values.size() < kMostValues;
       position += m_format.field_end.size()) {
    values.push_back({"", false});
    position = read_value(position, end, values.back());
    if (!position) break;
    if (is_at(m_format.line_end, position, end))
      return position + m_format.line_end.size();
  }
  return nullptr;
}

}  // namespace outrider
