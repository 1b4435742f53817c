// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "m_ctype.h"

#include "path.h"

#include <algorithm>
#include <unordered_set>

#include "parse.h"
#include "print.h"
#include "refusal.h"

namespace outrider {
namespace json {

namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/** Whether a member's name needs no quotes. */
bool is_identifier(const std::string &name) {
  const auto *at = reinterpret_cast<const uchar *>(name.data()), *end = at + name.size();
  if (name.empty() || is_digit(name[0])) return false;
  while (at != end) {
    my_wc_t c;
    const int length = my_charset_utf8mb4_bin.mb_wc(&c, at, end);
    if (length <= 0 || c > 0xffff) return false;
    if (c < 0x80 && !isalnum(int(c)) && c != '_' && c != '$') return false;
    at += length;
  }
  return true;
}

class PathReader {
 public:
  explicit PathReader(const std::string &text) : m_text(text) {}

  Path read() {
    skip_spaces();
    expect('$');
    Path path;
    for (skip_spaces(); !is_at_end(); skip_spaces()) {
      path.steps.push_back(step());
      path.has_wildcard |= path.steps.back().type > Step::kCell;
    }
    if (!path.steps.empty() && path.steps.back().type == Step::kAnyDescendant) fail();
    return path;
  }

 private:
  [[noreturn]] void fail() const { throw bad_path(m_at); }
  bool is_at_end() const { return m_at == m_text.size(); }
  char next() const { return m_text[m_at]; }

  void skip_spaces() {
    while (is_space(next())) m_at++;
  }
  bool accept(char wanted) {
    if (next() != wanted) return false;
    m_at++;
    return true;
  }
  void expect(char wanted) {
    if (is_at_end() || m_text[m_at++] != wanted) fail();
  }

  Step step() {
    if (accept('[')) return cell();
    if (accept('.')) return member();
    if (!accept('*')) fail();
    expect('*');
    if (next() == '*') fail();
    return {Step::kAnyDescendant, "", 0};
  }

  Step cell() {
    Step step = {Step::kAnyCell, "", 0};
    skip_spaces();
    if (!accept('*')) {
      if (!is_digit(next())) fail();
      step.type = Step::kCell;
      for (; is_digit(next()); m_at++)
        step.index = std::min<size_t>(step.index * 10 + size_t(next() - '0'), UINT32_MAX);
    }
    skip_spaces();
    expect(']');
    return step;
  }

  Step member() {
    skip_spaces();
    if (accept('*')) return {Step::kAnyMember, "", 0};
    const size_t start = m_at;
    if (accept('"')) {
      while (!is_at_end() && !accept('"'))
        m_at = std::min(m_at + (next() == '\\' ? 2 : 1), m_text.size());
      return {Step::kMember, unescaped(m_text.substr(start, m_at - start)), 0};
    }
    while (!is_at_end() && !is_space(next()) && !strchr("[.*", next())) m_at++;
    std::string name = unescaped('"' + m_text.substr(start, m_at - start) + '"');
    if (!is_identifier(name)) fail();
    return {Step::kMember, std::move(name), 0};
  }

  std::string unescaped(const std::string &quoted) const try {
    return parse(quoted.data(), quoted.data() + quoted.size()).text;
  } catch (const BadText &) {
    fail();
  }

  const std::string &m_text;
  size_t m_at = 0;
};

/** The values that one step leads to. After ** it may lead to one of them twice. */
class Hits {
 public:
  explicit Hits(bool may_repeat) : m_may_repeat(may_repeat) {}

  bool add(Value *value) {
    if (!value || (m_may_repeat && !m_seen.insert(value).second)) return false;
    values.push_back(value);
    return true;
  }

  void add_with_descendants(Value *value) {
    if (!add(value)) return;
    for (Value &item : value->items) add_with_descendants(&item);
  }

  std::vector<Value *> values;

 private:
  const bool m_may_repeat;
  std::unordered_set<const Value *> m_seen;
};

}  // namespace

Path Path::parse(const std::string &text) { return PathReader(text).read(); }

Value *child(Value *parent, const Step &step, Wrapping wrapping) {
  if (step.type == Step::kMember) return parent->member(step.name);
  if (!parent->is_array())
    return wrapping == Wrapping::kOn && !step.index ? parent : nullptr;
  return step.index < parent->items.size() ? &parent->items[step.index] : nullptr;
}

std::vector<Value *> find(Value *document, const Path &path, Wrapping wrapping) {
  std::vector<Value *> parents = {document};
  bool may_repeat = false;
  for (const Step &step : path.steps) {
    may_repeat |= step.type == Step::kAnyDescendant;
    Hits hits(may_repeat);
    for (Value *parent : parents) {
      if (step.type == Step::kAnyDescendant)
        hits.add_with_descendants(parent);
      else if (step.type <= Step::kCell)
        hits.add(child(parent, step, wrapping));
      else if (parent->is_array() == (step.type == Step::kAnyCell))
        for (Value &item : parent->items) hits.add(&item);
    }
    parents.swap(hits.values);
  }
  return parents;
}

void append_step(const Value &container, const Value &item, std::string *path) {
  if (container.is_array()) {
    *path += '[' + std::to_string(&item - container.items.data()) + ']';
    return;
  }
  *path += '.';
  if (is_identifier(item.name))
    *path += item.name;
  else
    append_quoted(item.name, path);
}

}  // namespace json
}  // namespace outrider
