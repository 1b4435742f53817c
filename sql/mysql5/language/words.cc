// SPDX-License-Identifier: GPL-2.0-only
#include "words.h"

#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string>

namespace outrider {
namespace mysql5 {

namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) {
  return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' ||
         c & 0x80;
}

bool starts_with(const char *text, const char *end, const char *prefix) {
  return size_t(end - text) >= strlen(prefix) &&
         !strncasecmp(text, prefix, strlen(prefix));
}

const char *find(const char *text, const char *end, const char *wanted) {
  return std::search(text, end, wanted, wanted + strlen(wanted));
}

/** A word, or one other character. Empty at either end of the statement. */
struct Token {
  const char *start, *end;

  bool is(std::initializer_list<const char *> words) const {
    for (const char *word : words)
      if (size_t(end - start) == strlen(word) && starts_with(start, end, word))
        return true;
    return false;
  }
  bool is_count() const { return start != end && (is_digit(*start) || *start == '?'); }
  bool is_word() const { return start != end && (is_in_word(*start) || *start == '`'); }
};

class Text {
 public:
  Text(const char *start, const char *end) : m_start(start), m_end(end) {}

  Token after(Token token) const {
    const char *at = token.end;
    for (;;) {
      while (at != m_end && is_space(*at)) at++;
      const char *closer = starts_with(at, m_end, "/*") ? "*/"
                           : starts_with(at, m_end, "#") || starts_with(at, m_end, "-- ")
                               ? "\n"
                               : nullptr;
      if (!closer) break;
      at = find(at + strlen(closer), m_end, closer);
      if (at != m_end) at += strlen(closer);
    }
    const char *end = std::find_if_not(at, m_end, is_in_word);
    return {at, end == at && at != m_end ? at + 1 : end};
  }

  /** Knows only block comments, since a line comment cannot be told from behind. */
  Token before(Token token) const {
    const char *at = token.start;
    for (;;) {
      while (at != m_start && is_space(at[-1])) at--;
      if (at - m_start < 4 || at[-2] != '*' || at[-1] != '/') break;
      const char *opener = "/*";
      const char *comment = std::find_end(m_start, at - 2, opener, opener + 2);
      if (comment == at - 2) break;
      at = comment;
    }
    const char *start = at;
    while (start != m_start && is_in_word(start[-1])) start--;
    if (start == at && at != m_start) {
      const char quote = *--start;
      while (quote == '`' && start != m_start && *--start != '`') {
      }
    }
    return {start, at};
  }

 private:
  const char *m_start, *m_end;
};

bool is_keyword(const Text &text, Token word) {
  const Token next = text.after(word), previous = text.before(word);
  if (word.is({"offset"}))
    return next.is_count() || text.before(previous).is({"limit"}) ||
           (next.is_word() && text.after(next).is({"row", "rows"}) &&
            !next.is({"as", "and", "or", "from"}));
  if (word.is({"rows"})) {
    const Token bound = text.after(next);
    return next.is_count() ||
           next.is({"unbounded", "current", "examined", "identified", "only"}) ||
           (next.is({"with"}) && bound.is({"ties"})) ||
           (next.is({"between"}) &&
            text.after(bound).is({"preceding", "following", "row"})) ||
           (previous.is_count() &&
            text.before(previous).is({"ignore", "offset", "first", "next"})) ||
           next.is({"fetch"});
  }
  if (word.is({"over"}))
    return previous.is({")"}) &&
           (next.is({"("}) || (next.is_word() && !next.is({"from", "where", "union"})));
  if (word.is({"except", "intersect"}))
    return next.is({"select", "all", "distinct", "values"}) ||
           (next.is({"("}) && text.after(next).is({"select", "(", "with", "values"}));
  if (word.is({"recursive"})) return previous.is({"with"});
  if (word.is({"returning"}))
    return !previous.is({"as", "select", ",", "(", ".", "by", "where", "and", "or", "set",
                         "from", "add", "column", "="}) &&
           (next.is({"*", "(", "'", "@"}) ||
            (next.is_word() && !next.is({"from", "where", "order", "group", "limit"})));
  if (word.is({"vector"})) return next.is({"index", "key", "("});
  return next.is({"("});
}

}  // namespace

bool is_used_as_name(const char *statement, const char *statement_end, const char *word,
                     size_t length) {
  const Token token = {word, word + length};
  return token.is({"offset", "rows", "over", "except", "intersect", "recursive",
                   "row_number", "vector", "returning"}) &&
         !is_keyword(Text(statement, statement_end), token);
}

uint64_t hinted_milliseconds(const char *statement, const char *statement_end) {
  const Text text(statement, statement_end);
  Token token = text.after({statement, statement});
  while (token.is({"("})) token = text.after(token);
  const char *comment = std::find_if_not(token.end, statement_end, is_space);
  if (!starts_with(comment, statement_end, "/*+") || !token.is({"select"})) return 0;

  const Text hints(comment + 3, find(comment + 3, statement_end, "*/"));
  for (token = hints.after({comment, comment + 3}); token.start != token.end;
       token = hints.after(token)) {
    const Token open = hints.after(token), number = hints.after(open);
    if (token.is({"max_execution_time"}) && open.is({"("}) && number.is_count() &&
        hints.after(number).is({")"}))
      return std::min<uint64_t>(
          strtoull(std::string(number.start, number.end).c_str(), nullptr, 10),
          UINT32_MAX);
  }
  return 0;
}

}  // namespace mysql5
}  // namespace outrider
