// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "regexp.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

void append_literal(char c, std::string *perl) {
  if (uchar(c) < 0x80 && !isalnum(c)) *perl += '\\';
  *perl += c;
}

/** In UTF-8, 5.7 takes each byte beyond ASCII for a letter. */
const char kHighLetters[] = "\\x80-\\xfe";

bool has_letters(const std::string &name) {
  for (const char *with : {"alpha", "alnum", "upper", "lower", "graph", "print"})
    if (name == with) return true;
  return false;
}

/** Translates [[:<:]] or [[:>:]] for UTF-8. @return whether the text starts with one */
bool append_word_edge(const char *posix, std::string *perl) {
  const bool is_start = is_prefix(posix, "[[:<:]]");
  if (!is_start && !is_prefix(posix, "[[:>:]]")) return false;
  const std::string letter = std::string("[\\w") + kHighLetters + "])";
  *perl += (is_start ? "(?<!" : "(?<=") + letter + (is_start ? "(?=" : "(?!") + letter;
  return true;
}

/** Copies a list in brackets, where a backslash is itself. @return where the list ends */
size_t append_list(const std::string &posix, size_t at, bool is_utf8, std::string *perl) {
  if (is_utf8 && append_word_edge(&posix[at], perl)) return at + strlen("[[:<:]");
  *perl += posix[at++];
  if (posix[at] == '^') *perl += posix[at++];
  for (const size_t first = at; at < posix.size(); at++) {
    const char c = posix[at], kind = posix[at + 1];
    const size_t end = c == '[' && kind && strchr(":.=", kind)
                           ? posix.find(std::string{kind, ']'}, at + 2)
                           : std::string::npos;
    if (end != std::string::npos) {
      if (is_utf8 && kind == ':' && has_letters(posix.substr(at + 2, end - at - 2)))
        *perl += kHighLetters;
      if (kind != ':' && end == at + 3)
        append_literal(posix[at + 2], perl);
      else
        perl->append(posix, at, end + 2 - at);
      at = end + 1;
    } else if (c == '\\') {
      append_literal(c, perl);
    } else {
      *perl += c;
      if (c == ']' && at != first) break;
    }
  }
  return at;
}

std::string in_perls_syntax(const std::string &posix, bool is_utf8) {
  std::string perl;
  for (size_t at = 0; at < posix.size(); at++) {
    if (posix[at] == '[')
      at = append_list(posix, at, is_utf8, &perl);
    else if (posix[at] == '\\' && at + 1 < posix.size())
      append_literal(posix[++at], &perl);
    else
      perl += posix[at];
  }
  return perl;
}

class PosixRegexp final : public Item_func_regex {
 public:
  using Item_func_regex::Item_func_regex;

  bool fix_length_and_dec(THD *thd) override {
    DTCollation agreed;
    // Upstream's would compile the pattern. NOLINTNEXTLINE(bugprone-parent-virtual-call)
    if (Item_bool_func::fix_length_and_dec(thd) ||
        agg_arg_charsets_for_comparison(agreed, args, 2))
      return true;
    // These have no bytes that 5.7 could match one by one.
    const bool is_wide = agreed.collation->mbminlen > 1;
    m_charset = is_wide ? &my_charset_utf8mb4_bin : agreed.collation;
    const bool minds_case = agreed.collation->state & (MY_CS_BINSORT | MY_CS_CSSORT);
    m_matcher.init(
        m_charset->mbmaxlen == 1 ? m_charset : &my_charset_bin,
        int(PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | (minds_case ? 0 : PCRE2_CASELESS)));
    set_maybe_null();
    return false;
  }

  bool val_bool() override {
    StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer, converted;
    null_value = true;
    const String *pattern = read(args[1], &buffer, &converted);
    if (!pattern) return false;
    const std::string perl = in_perls_syntax({pattern->ptr(), pattern->length()},
                                             m_charset->state & MY_CS_UNICODE);
    String translated(perl.data(), perl.size(), m_charset);
    if (m_matcher.compile(&translated, true)) return false;
    String *text = read(args[0], &buffer, &converted);
    null_value = !text || m_matcher.exec(text, 0, 0);
    return !null_value && m_matcher.match();
  }

  void cleanup() override {
    m_matcher.cleanup();
    Item_func_regex::cleanup();
  }

 private:
  String *read(Item *item, String *buffer, String *converted) const {
    return item->val_str(buffer, converted, m_charset);
  }

  Regexp_processor_pcre m_matcher;
  CHARSET_INFO *m_charset = nullptr;
};

}  // namespace

Item *regexp(THD *thd, Item *text, Item *pattern) {
  if (is_57()) return new (thd->mem_root) PosixRegexp(thd, text, pattern);
  return new (thd->mem_root) Item_func_regex(thd, text, pattern);
}

}  // namespace mysql5
}  // namespace outrider
