// SPDX-License-Identifier: GPL-2.0-only
// What the JSON functions share. Include it after upstream's headers.
#pragma once

#include "as_json.h"
#include "print.h"
#include "type.h"

namespace outrider {
namespace json {

/** Prints TRUE as such, where upstream would print the number 1. */
void print_arguments(Item_func_or_sum *call, String *text, enum_query_type type);

/** @return the text in the buffer, or null if a packet could not hold it */
String *as_result(const std::string &text, const char *function, String *buffer);

/** One call of a function, as the function's body sees it. Arguments count from 0, and
each reader returns false or null for NULL. */
class Call {
 public:
  explicit Call(const char *name) : m_name(name) {}

  const char *name() const { return m_name; }
  /** Items of the next execution may get the addresses of this one's. */
  void forget_items() { m_paths.clear(); }
  /** Call it before each use, since the optimizer may have replaced the arguments. */
  Call &with(Item **arguments, uint count);

  uint count() const { return m_count; }
  Item *item(uint which) const { return m_arguments[which]; }
  Argument place(uint which) const { return {m_name, which + 1}; }

  bool document(uint which, Value *document) const {
    return read_document(item(which), place(which), document);
  }
  Document unparsed(uint which) { return {item(which), place(which), &m_buffer}; }
  /** NULL gives JSON's null. */
  Value value(uint which) const;
  /** A member's name, which must not be NULL. */
  std::string member_name(uint which) const;
  const Path *path(uint which);
  const Path *path_without_wildcard(uint which);

 private:
  struct KnownPath {
    std::string text;
    Path path;
    const Item *literal = nullptr;
  };

  const char *m_name;
  Item **m_arguments = nullptr;
  uint m_count = 0;
  /** The last one of each argument. */
  std::vector<KnownPath> m_paths;
  String m_buffer;
};

/** A function of 5.7. Its body returns false for NULL, and may throw a Refusal. */
struct Function {
  enum Result { kJson, kText, kInteger, kBoolean };

  const char *name;
  Result result;
  bool (*body)(Call &call, Value *result);
  uint least_arguments, most_arguments;
  /** Arguments after the least come in groups of this size. */
  uint group;
};

/** @return a call of the function, or null if memory ran out */
Item *make_call(THD *thd, const Function &function, List<Item> &arguments);

}  // namespace json
}  // namespace outrider
