// SPDX-License-Identifier: GPL-2.0-only
#include "stock_text.h"

#include <cctype>
#include <cstring>
#include <vector>

namespace outrider {
namespace mysql5 {

namespace {

const char kOpening[] = " /*outrider 1 ", kClosing[] = "*/";
const char kDigits[] = "0123456789abcdef";

using Arguments = std::vector<std::string>;

/** @return nothing if stock takes the call as it is */
std::string spelled_out(const std::string &function, const Arguments &arguments,
                        const SpelledSettings &settings) {
  const std::string &first = arguments[0], week_of = "week from ";
  const auto formatted = [&](const std::string &format) {
    return "date_format(" + first + ',' + format + ",'" + settings.locale + "')";
  };
  const auto week = [&](const std::string &date) {
    return "week(" + date + ',' + settings.week_format + ')';
  };
  if (function == "date_format" && arguments.size() == 2) return formatted(arguments[1]);
  if (arguments.size() != 1) return "";
  const std::string as_json = " as json";
  const size_t operand = first.size() - std::min(first.size(), as_json.size());
  if (function == "cast" && first.substr(operand) == as_json)
    return "json_extract(" + first.substr(0, operand) + ",'$')";
  if (function == "dayname") return formatted("'%W'");
  if (function == "monthname") return formatted("'%M'");
  if (function == "week") return week(first);
  if (function == "extract" && !first.compare(0, week_of.size(), week_of))
    return week(first.substr(week_of.size()));
  if (function == "from_unixtime")
    return "convert_tz(timestamp'1970-01-01 00:00:00' + interval (" + first +
           ") second,'+00:00','" + settings.time_zone + "')";
  return "";
}

/** Passes a string or a quoted name. A doubled quote reads as two of them in a row. */
size_t after_quoted(const std::string &text, size_t at) {
  const char quote = text[at];
  for (at++; at < text.size() && text[at] != quote; at++)
    if (text[at] == '\\' && quote == '\'') at++;
  return at + 1;
}

/** Replaces the call that ends `text`. The separators are its parentheses and commas. */
void close_call(std::string *text, const std::vector<size_t> &separators,
                const SpelledSettings &settings) {
  size_t start = separators[0];
  while (start && (isalnum((*text)[start - 1]) || (*text)[start - 1] == '_')) start--;
  Arguments arguments;
  for (size_t i = 0; i + 1 < separators.size(); i++)
    arguments.push_back(
        text->substr(separators[i] + 1, separators[i + 1] - separators[i] - 1));
  const std::string call =
      spelled_out(text->substr(start, separators[0] - start), arguments, settings);
  if (!call.empty()) text->replace(start, std::string::npos, call);
}

}  // namespace

bool reads_only_settings(const std::string &function) {
  for (const char *name : {"date_format()", "dayname()", "extract()", "from_unixtime()",
                           "monthname()", "week()"})
    if (function == name) return true;
  return false;
}

std::string stock_text(const std::string &expression, const SpelledSettings &settings) {
  std::string text;
  // For each open parenthesis, where it and its commas are in the text.
  std::vector<std::vector<size_t>> open;
  for (size_t at = 0, next; at < expression.size(); at = next) {
    const char c = expression[at];
    next = c == '\'' || c == '`' || c == '"' ? after_quoted(expression, at) : at + 1;
    if (c == '(') open.emplace_back();
    const bool separates = !open.empty() && (c == '(' || c == ',' || c == ')');
    if (separates) open.back().push_back(text.size());
    text.append(expression, at, next - at);
    if (separates && c == ')') {
      close_call(&text, open.back(), settings);
      open.pop_back();
    }
  }
  if (text == expression) return text;
  text += kOpening;
  for (const unsigned char byte : expression)
    text.append({kDigits[byte >> 4], kDigits[byte & 15]});
  return text + kClosing;
}

std::string own_text(const std::string &stored) {
  const size_t opening = stored.rfind(kOpening);
  if (opening == std::string::npos) return stored;
  const size_t start = opening + strlen(kOpening);
  const size_t end = stored.find_first_not_of(kDigits, start);
  if (end == std::string::npos || stored.substr(end) != kClosing) return stored;
  std::string text;
  for (size_t at = start; at + 1 < end; at += 2)
    text += char(std::stoi(stored.substr(at, 2), nullptr, 16));
  return text;
}

}  // namespace mysql5
}  // namespace outrider
