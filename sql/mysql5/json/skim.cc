// SPDX-License-Identifier: GPL-2.0-only
#include "skim.h"

#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "parse.h"

namespace outrider {
namespace json {

namespace {

constexpr std::ptrdiff_t kBlock = 64;
/** Makes a square bracket a curly one, and no other character either. */
constexpr char kCurly = '[' ^ '{';

/** A bit for each byte of a block that is `wanted` once `added` is set in it. */
inline uint64_t places_of(const char *block, char wanted, char added = 0) {
  uint64_t places = 0;
#ifdef __SSE2__
  // NOLINTBEGIN(portability-simd-intrinsics)
#pragma GCC unroll 4
  for (int at = 0; at < kBlock; at += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(block + at));
    places |= uint64_t(_mm_movemask_epi8(_mm_cmpeq_epi8(
                  _mm_or_si128(bytes, _mm_set1_epi8(added)), _mm_set1_epi8(wanted))))
              << at;
  }
  // NOLINTEND(portability-simd-intrinsics)
#else
  for (int at = 0; at < kBlock; at++)
    places |= uint64_t((block[at] | added) == wanted) << at;
#endif
  return places;
}

/** Walks from one item of a container to the next, a block of text at a time. */
class Items {
 public:
  /** @param start after the container's bracket */
  Items(const char *start, const char *end) : m_block(start), m_end(end) { classify(); }

  /** @return the place after the container's next comma, or null at its end */
  const char *next() {
    for (;;) {
      // Commas matter only at the container's own level.
      const uint64_t marks = (m_opens | m_closes | (m_depth ? 0 : m_commas)) & m_unread;
      if (!marks) {
        if (m_end - m_block <= kBlock) return nullptr;
        m_block += kBlock;
        classify();
        continue;
      }
      const uint64_t mark = marks & -marks;
      m_unread = ~(mark | (mark - 1));
      if (mark & m_commas) return m_block + __builtin_ctzll(mark) + 1;
      m_depth += mark & m_opens ? 1 : -1;
      if (m_depth < 0) return nullptr;
    }
  }

 private:
  void classify() {
    const char *block = m_block;
    char padded[kBlock];
    if (m_end - m_block < kBlock) {
      memset(padded, ' ', kBlock);
      block = static_cast<char *>(memcpy(padded, m_block, size_t(m_end - m_block)));
    }
    uint64_t quoted = places_of(block, '"') & ~escaped_in(block);
    for (int shift = 1; shift < kBlock; shift *= 2) quoted ^= quoted << shift;
    if (m_is_in_string) quoted = ~quoted;
    m_is_in_string = quoted >> (kBlock - 1);
    m_unread = ~uint64_t{0};
    m_opens = places_of(block, '{', kCurly) & ~quoted;
    m_closes = places_of(block, '}', kCurly) & ~quoted;
    m_commas = places_of(block, ',') & ~quoted;
  }

  uint64_t escaped_in(const char *block) {
    uint64_t escaped = m_is_escaped;
    m_is_escaped = false;
    for (uint64_t rest = places_of(block, '\\') & ~escaped; rest;) {
      const uint64_t backslash = rest & -rest;
      escaped |= backslash << 1;
      m_is_escaped = backslash >> (kBlock - 1);
      rest &= ~(backslash | backslash << 1);
    }
    return escaped;
  }

  const char *m_block;
  const char *const m_end;
  uint64_t m_opens = 0, m_closes = 0, m_commas = 0, m_unread = 0;
  std::ptrdiff_t m_depth = 0;
  bool m_is_in_string = false, m_is_escaped = false;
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

const char *after_name(const char *quote, const char *end) {
  const char *at = quote + 1;
  while (at < end - 1 && *at != '"') at += *at == '\\' ? 2 : 1;
  const void *colon = memchr(at, ':', size_t(end - at));
  return colon ? static_cast<const char *>(colon) + 1 : end;
}

const char *member_in(const char *object, const char *end, const std::string &name) {
  Items members(object + 1, end);
  for (const char *at = object + 1; at; at = members.next()) {
    at = after_spaces(at, end);
    if (at == end || *at != '"') break;
    if (is_name(at, end, name)) return after_name(at, end);
  }
  return nullptr;
}

const char *cell_in(const char *array, const char *end, size_t index) {
  Items cells(array + 1, end);
  const char *at = after_spaces(array + 1, end);
  if (at == end || *at == ']') return nullptr;
  for (; at && index; index--) at = cells.next();
  return at;
}

}  // namespace

const char *skim(const char *text, const char *end, const Path &path, Wrapping wrapping) {
  for (const Step &step : path.steps) {
    text = after_spaces(text, end);
    if (text == end) return nullptr;
    if (step.type == Step::kMember)
      text = *text == '{' ? member_in(text, end, step.name) : nullptr;
    else if (*text == '[')
      text = cell_in(text, end, step.index);
    else if (step.index || wrapping == Wrapping::kOff)
      text = nullptr;
    if (!text) break;
  }
  return text;
}

}  // namespace json
}  // namespace outrider
