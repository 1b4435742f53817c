// SPDX-License-Identifier: GPL-2.0-only
#include "set.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iterator>

namespace outrider {
namespace gtid {

namespace {

const char kDigits[] = "0123456789abcdef";

bool has_dash_before(size_t byte) { return byte >= 4 && byte <= 10 && byte % 2 == 0; }

class Parser {
 public:
  explicit Parser(const std::string &text)
      : m_at(text.c_str()), m_end(m_at + text.size()) {
    skip_spaces();
  }

  bool is_done() const { return m_at == m_end; }

  void expect_end() const {
    if (!is_done()) throw Damaged();
  }

  bool take(char sign) {
    if (*m_at != sign) return false;
    m_at++;
    skip_spaces();
    return true;
  }

  Uuid uuid() {
    Uuid found;
    for (size_t i = 0; i < found.size(); i++) {
      if (has_dash_before(i) && *m_at++ != '-') throw Damaged();
      const int high = digit();
      found[i] = uint8_t(high << 4 | digit());
    }
    skip_spaces();
    return found;
  }

  /** 5.7 takes octal and hexadecimal too, and no digit as 0. */
  int64_t number(int64_t least) {
    char *after;
    const int64_t found = strtoll(m_at, &after, 0);
    if (found < least || found == INT64_MAX) throw Damaged();
    m_at = after;
    skip_spaces();
    return found;
  }

 private:
  void skip_spaces() {
    while (isspace(uint8_t(*m_at))) m_at++;
  }

  int digit() {
    if (!isxdigit(uint8_t(*m_at))) throw Damaged();
    return int(strchr(kDigits, tolower(*m_at++)) - kDigits);
  }

  const char *m_at;
  const char *const m_end;
};

}  // namespace

void append_number(uint64_t number, size_t width, std::string *bytes) {
  for (; width; width--, number >>= 8) *bytes += char(number);
}

Uuid parse_uuid(const std::string &text) {
  Parser parser(text);
  const Uuid uuid = parser.uuid();
  parser.expect_end();
  return uuid;
}

Uuid take_uuid(Bytes *bytes) {
  Uuid uuid;
  memcpy(uuid.data(), bytes->take(uuid.size()).data(), uuid.size());
  return uuid;
}

std::string text_of(const Uuid &uuid) {
  std::string text;
  for (size_t i = 0; i < uuid.size(); i++) {
    if (has_dash_before(i)) text += '-';
    text += {kDigits[uuid[i] >> 4], kDigits[uuid[i] & 15]};
  }
  return text;
}

Gtid Gtid::parse(const std::string &text) {
  Parser parser(text);
  const Uuid uuid = parser.uuid();
  if (!parser.take(':')) throw Damaged();
  const int64_t number = parser.number(1);
  parser.expect_end();
  return {uuid, number};
}

std::string Gtid::text() const { return text_of(uuid) + ':' + std::to_string(number); }

Set Set::parse(const std::string &text) {
  Set set;
  for (Parser parser(text); !parser.is_done();) {
    if (parser.take(',')) continue;
    const Uuid uuid = parser.uuid();
    while (parser.take(':')) {
      const int64_t first = parser.number(1);
      const int64_t last = parser.take('-') ? parser.number(0) : first;
      if (last >= first) set.add(uuid, first, last + 1);
    }
    if (!parser.take(',')) parser.expect_end();
  }
  return set;
}

Set Set::decode(Bytes bytes) {
  Set set;
  for (uint64_t uuids = bytes.take_number(8); uuids; uuids--) {
    const Uuid uuid = take_uuid(&bytes);
    for (uint64_t ranges = bytes.take_number(8); ranges; ranges--) {
      const auto first = int64_t(bytes.take_number(8));
      const auto end = int64_t(bytes.take_number(8));
      if (first < 1 || end <= first) throw Damaged();
      set.add(uuid, first, end);
    }
  }
  if (bytes.size()) throw Damaged();
  return set;
}

std::string Set::text(const char *separator) const {
  std::string text;
  for (const auto &source : m_ranges) {
    if (!text.empty()) text += separator;
    text += text_of(source.first);
    for (const auto &range : source.second) {
      text += ':' + std::to_string(range.first);
      if (range.second - 1 > range.first) text += '-' + std::to_string(range.second - 1);
    }
  }
  return text;
}

std::string Set::encode() const {
  std::string bytes;
  append_number(m_ranges.size(), 8, &bytes);
  for (const auto &source : m_ranges) {
    bytes.append(source.first.begin(), source.first.end());
    append_number(source.second.size(), 8, &bytes);
    for (const auto &range : source.second) {
      append_number(range.first, 8, &bytes);
      append_number(range.second, 8, &bytes);
    }
  }
  return bytes;
}

bool Set::contains(const Gtid &gtid) const {
  return first_missing(gtid).number != gtid.number;
}

Set Set::of(const Uuid &uuid) const {
  Set part;
  const auto source = m_ranges.find(uuid);
  if (source != m_ranges.end()) part.m_ranges.insert(*source);
  return part;
}

Gtid Set::first_missing(Gtid gtid) const {
  const auto source = m_ranges.find(gtid.uuid);
  if (source == m_ranges.end()) return gtid;
  const auto later = source->second.upper_bound(gtid.number);
  if (later != source->second.begin())
    gtid.number = std::max(gtid.number, std::prev(later)->second);
  return gtid;
}

Set &Set::operator+=(const Gtid &gtid) {
  add(gtid.uuid, gtid.number, gtid.number + 1);
  return *this;
}

Set &Set::operator-=(const Gtid &gtid) {
  remove(gtid.uuid, gtid.number, gtid.number + 1);
  return *this;
}

Set &Set::operator+=(const Set &other) {
  for (const auto &source : other.m_ranges)
    for (const auto &range : source.second) add(source.first, range.first, range.second);
  return *this;
}

Set &Set::operator-=(const Set &other) {
  for (const auto &source : other.m_ranges)
    for (const auto &range : source.second)
      remove(source.first, range.first, range.second);
  return *this;
}

void Set::add(const Uuid &uuid, int64_t first, int64_t end) {
  Ranges &ranges = m_ranges[uuid];
  auto later = ranges.upper_bound(first);
  const bool joins_earlier = later != ranges.begin() && std::prev(later)->second >= first;
  const auto grown =
      joins_earlier ? std::prev(later) : ranges.emplace_hint(later, first, end);
  for (; later != ranges.end() && later->first <= end; later = ranges.erase(later))
    end = std::max(end, later->second);
  grown->second = std::max(grown->second, end);
}

void Set::remove(const Uuid &uuid, int64_t first, int64_t end) {
  const auto source = m_ranges.find(uuid);
  if (source == m_ranges.end()) return;
  Ranges &ranges = source->second;
  auto range = ranges.upper_bound(first);
  if (range != ranges.begin() && std::prev(range)->second > first) --range;
  while (range != ranges.end() && range->first < end) {
    const auto cut = *range;
    range = ranges.erase(range);
    if (cut.first < first) ranges.emplace(cut.first, first);
    if (cut.second > end) ranges.emplace(end, cut.second);
  }
  if (ranges.empty()) m_ranges.erase(source);
}

}  // namespace gtid
}  // namespace outrider
