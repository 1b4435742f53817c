// SPDX-License-Identifier: GPL-2.0-only
#include "skim.h"

#include <cstring>

#include "byte_places.h"
#include "parse.h"

namespace outrider {
namespace json {

namespace {

constexpr uint64_t kAll = ~uint64_t{0};
/** Makes a square bracket a curly one, and no other character either. */
constexpr char kCurly = '[' ^ '{';

inline int count_of(uint64_t places) { return __builtin_popcountll(places); }
inline uint64_t first_of(uint64_t places) { return places & -places; }

/** Passes over a container's text a block at a time. Each mask has a bit for each byte.
 */
template <PlacesOf places_of>
class Blocks {
 public:
  Blocks(const char *bracket, const char *end) : m_next(bracket + 1), m_end(end) {}

  /** @return false at the end of the text */
  bool advance() {
    if (m_next == m_end) return false;
    m_depth += count_of(m_opens) - count_of(m_closes);
    if (m_quotes) m_earlier_quote = last_of(m_quotes);
    m_bytes = m_start = m_next;
    if (m_end - m_start >= kBlock) {
      m_next += kBlock;
    } else {
      m_next = m_end;
      memset(m_padded, ' ', sizeof m_padded);
      memcpy(m_padded, m_start - 1, size_t(m_end - m_start) + 1);
      m_bytes = m_padded + 1;
    }
    classify();
    return true;
  }

  const char *at(uint64_t place) const { return m_start + __builtin_ctzll(place); }

  /** The places before the container's closing bracket. */
  uint64_t inside() const {
    if (m_depth >= count_of(m_closes)) return kAll;
    for (uint64_t rest = m_closes; rest; rest &= rest - 1)
      if (!depth_at(first_of(rest))) return first_of(rest) - 1;
    return kAll;
  }

  /** 0 for the container's own items. */
  std::ptrdiff_t depth_at(uint64_t place) const {
    return m_depth + count_of(m_opens & (place - 1)) - count_of(m_closes & (place - 1));
  }

  uint64_t commas() const { return places_of(m_bytes, ',', 0) & ~m_quoted; }

  /** The closing quotes of at least those strings whose last byte is this one. */
  uint64_t ends_of_strings(char last) const {
    const uint64_t ends = m_quotes & ~m_quoted;
    return m_recent_backslashes ? ends : ends & places_of(m_bytes - 1, last, 0);
  }

  const char *start_of_string(uint64_t its_end) const {
    const uint64_t before = m_quotes & (its_end - 1);
    return before ? last_of(before) : m_earlier_quote;
  }

 private:
  const char *last_of(uint64_t places) const {
    return m_start + kBlock - 1 - __builtin_clzll(places);
  }

  void classify() {
    const uint64_t backslashes = places_of(m_bytes, '\\', 0);
    m_recent_backslashes = backslashes | m_backslashes;
    m_backslashes = backslashes;
    m_quotes = places_of(m_bytes, '"', 0);
    if (m_recent_backslashes) m_quotes &= ~escaped();
    const uint64_t began_in_string = 0 - (m_quoted >> (kBlock - 1));
    m_quoted = m_quotes;
#pragma GCC unroll 6
    for (int shift = 1; shift < kBlock; shift *= 2) m_quoted ^= m_quoted << shift;
    m_quoted ^= began_in_string;
    m_opens = places_of(m_bytes, '{', kCurly) & ~m_quoted;
    m_closes = places_of(m_bytes, '}', kCurly) & ~m_quoted;
  }

  uint64_t escaped() {
    uint64_t places = m_is_escaped;
    m_is_escaped = false;
    for (uint64_t rest = m_backslashes & ~places; rest;) {
      const uint64_t backslash = first_of(rest);
      places |= backslash << 1;
      m_is_escaped = backslash >> (kBlock - 1);
      rest &= ~(backslash | backslash << 1);
    }
    return places;
  }

  const char *m_next;
  const char *const m_end;
  const char *m_start = nullptr, *m_earlier_quote = nullptr;
  /** The block or its padded copy. The byte before either can be read too. */
  const char *m_bytes = nullptr;
  char m_padded[1 + kBlock];
  uint64_t m_quotes = 0, m_quoted = 0, m_opens = 0, m_closes = 0;
  /** Of this block, and of this one or the one before. */
  uint64_t m_backslashes = 0, m_recent_backslashes = 0;
  /** At the block's start. */
  std::ptrdiff_t m_depth = 0;
  bool m_is_escaped = false;
};

const char *after_spaces(const char *at, const char *end) {
  while (at != end && static_cast<unsigned char>(*at) <= ' ') at++;
  return at;
}

bool is_name(const char *quote, const char *end, const std::string &name) {
  const char *at = quote + 1;
  for (size_t i = 0; at != end; at++, i++) {
    if (*at == '\\') return parse_stored(quote, end).text == name;
    if (*at == '"') return i == name.size();
    if (i == name.size() || *at != name[i]) break;
  }
  return false;
}

/** @param is_whole whether the object ends only with the text */
template <PlacesOf places_of>
const char *member_in(const char *object, const char *end, const std::string &name,
                      bool is_whole) {
  const char last = name.empty() ? '"' : name.back();
  for (Blocks<places_of> blocks(object, end); blocks.advance();) {
    const uint64_t inside = is_whole ? kAll : blocks.inside();
    for (uint64_t rest = blocks.ends_of_strings(last) & inside; rest; rest &= rest - 1) {
      const uint64_t quote = first_of(rest);
      if (blocks.depth_at(quote)) continue;
      const char *colon = after_spaces(blocks.at(quote) + 1, end);
      if (colon != end && *colon == ':' &&
          is_name(blocks.start_of_string(quote), end, name))
        return colon + 1;
    }
    if (inside != kAll) break;
  }
  return nullptr;
}

template <PlacesOf places_of>
const char *cell_in(const char *array, const char *end, size_t index) {
  const char *first = after_spaces(array + 1, end);
  if (first == end || *first == ']') return nullptr;
  if (!index) return first;
  for (Blocks<places_of> blocks(array, end); blocks.advance();) {
    const uint64_t inside = blocks.inside();
    for (uint64_t rest = blocks.commas() & inside; rest; rest &= rest - 1)
      if (!blocks.depth_at(first_of(rest)) && !--index) return blocks.at(rest) + 1;
    if (inside != kAll) break;
  }
  return nullptr;
}

template <PlacesOf places_of>
const char *follow(const char *text, const char *end, const Path &path,
                   Wrapping wrapping) {
  for (const Step &step : path.steps) {
    text = after_spaces(text, end);
    if (text == end) return nullptr;
    if (step.type == Step::kMember)
      text = *text == '{'
                 ? member_in<places_of>(text, end, step.name, &step == path.steps.data())
                 : nullptr;
    else if (*text == '[')
      text = cell_in<places_of>(text, end, step.index);
    else if (step.index || wrapping == Wrapping::kOff)
      text = nullptr;
    if (!text) break;
  }
  return text;
}

#ifdef __x86_64__
__attribute__((target("avx2"), flatten)) const char *follow_with_avx2(const char *text,
                                                                      const char *end,
                                                                      const Path &path,
                                                                      Wrapping wrapping) {
  return follow<places_with_avx2>(text, end, path, wrapping);
}
#endif

}  // namespace

const char *skim(const char *text, const char *end, const Path &path, Wrapping wrapping) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return follow_with_avx2(text, end, path, wrapping);
#endif
  return follow<places_anywhere>(text, end, path, wrapping);
}

}  // namespace json
}  // namespace outrider
