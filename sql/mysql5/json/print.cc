// SPDX-License-Identifier: GPL-2.0-only
#include <my_global.h>
#include "m_string.h"
#include "my_sys.h"

#include "print.h"

#include <cmath>

#include "refusal.h"

namespace outrider {
namespace json {

namespace {

std::string base64_of(const Value &opaque) {
  const std::string &bytes = opaque.text;
  if (bytes.size() > size_t(my_base64_encode_max_arg_length())) throw std::bad_alloc();
  std::string encoded(my_base64_needed_encoded_length(int(bytes.size())) + 1, '\0');
  my_base64_encode(bytes.data(), bytes.size(), &encoded[0]);
  encoded.resize(encoded.find('\0'));
  return "base64:type" + std::to_string(opaque.integer) + ':' + encoded;
}

class Printer {
 public:
  explicit Printer(bool is_pretty) : m_is_pretty(is_pretty) {}

  std::string print(const Value &value) {
    append(value, 0);
    return std::move(m_text);
  }

 private:
  void append(const Value &value, size_t level) {
    if (level >= kMaxDepth) throw too_deep();
    char digits[MY_GCVT_MAX_FIELD_WIDTH + 1];
    switch (value.kind) {
      case Kind::kObject:
      case Kind::kArray:
        return append_container(value, level);
      case Kind::kNull:
        m_text += "null";
        break;
      case Kind::kBoolean:
        m_text += value.integer ? "true" : "false";
        break;
      case Kind::kSigned:
      case Kind::kUnsigned:
        m_text.append(digits, longlong10_to_str(value.integer, digits,
                                                value.kind == Kind::kSigned ? -10 : 10));
        break;
      case Kind::kDouble:
        if (value.real == 0 && std::signbit(value.real)) m_text += '-';
        m_text.append(digits, my_gcvt(value.real, MY_GCVT_ARG_DOUBLE,
                                      MY_GCVT_MAX_FIELD_WIDTH, digits, nullptr));
        break;
      case Kind::kDecimal:
        m_text += value.text;
        break;
      case Kind::kOpaque:
        return append_quoted(base64_of(value), &m_text);
      default:
        return append_quoted(value.text, &m_text);
    }
  }

  void append_container(const Value &container, size_t level) {
    m_text += container.is_object() ? '{' : '[';
    for (const Value &item : container.items) {
      const bool is_first = &item == container.items.data();
      if (!is_first) m_text += ',';
      if (m_is_pretty)
        start_line(level + 1);
      else if (!is_first)
        m_text += ' ';
      if (container.is_object()) {
        append_quoted(item.name, &m_text);
        m_text += ':';
        m_text += ' ';
      }
      append(item, level + 1);
    }
    if (m_is_pretty && !container.items.empty()) start_line(level);
    m_text += container.is_object() ? '}' : ']';
  }

  void start_line(size_t level) {
    m_text += '\n';
    m_text.append(2 * level, ' ');
  }

  const bool m_is_pretty;
  std::string m_text;
};

}  // namespace

std::string text_of(const Value &value) { return Printer(false).print(value); }

std::string pretty_text_of(const Value &value) { return Printer(true).print(value); }

std::string unquoted_text_of(const Value &value) {
  if (value.kind == Kind::kString || value.is_time()) return value.text;
  return value.kind == Kind::kOpaque ? base64_of(value) : text_of(value);
}

void append_quoted(const std::string &characters, std::string *text) {
  static const char kSpecial[] = "\"\\\b\f\n\r\t", kEscaped[] = "\"\\bfnrt";
  *text += '"';
  const char *plain = characters.data(), *const end = plain + characters.size();
  for (const char *c = plain; c != end; c++) {
    if (uchar(*c) >= ' ' && *c != '"' && *c != '\\') continue;
    text->append(plain, size_t(c - plain));
    plain = c + 1;
    if (const char *special = *c ? strchr(kSpecial, *c) : nullptr)
      *text += {'\\', kEscaped[special - kSpecial]};
    else
      *text += {'\\', 'u', '0', '0', _dig_vec_lower[*c >> 4], _dig_vec_lower[*c & 15]};
  }
  text->append(plain, size_t(end - plain));
  *text += '"';
}

}  // namespace json
}  // namespace outrider
