// SPDX-License-Identifier: GPL-2.0-only
// From SQL's values to JSON's. Each may throw a Refusal.
#pragma once

#include "path.h"
#include "refusal.h"

class Item;
class String;
struct charset_info_st;

namespace outrider {
namespace json {

/** An item that can hand over its value without printing it. */
class Producer {
 public:
  /** @return false for NULL */
  virtual bool produce(Value *value) = 0;

 protected:
  ~Producer() = default;
};

/** @return null for any other item */
Producer *as_producer(Item *item);

/** Whether it has one value for as long as it exists. */
bool is_literal(Item *item);

bool is_json(const Item *item);

/** Whether it becomes true or false, and not 1 or 0. */
bool is_boolean(Item *item);

/** Whether it is text or bytes that may spell a document. */
bool is_string(const Item *item);

/** @param buffer gets the text if it has to be converted
@return the text in UTF-8, which is well formed */
const String &in_utf8(const String &text, String *buffer);

/** An argument's text in UTF-8. @return false for NULL */
bool read_text(Item *item, std::string *text);

/** Reads an item where a document is expected, so that a string is parsed.
@return false for NULL */
bool read_document(Item *item, Argument argument, Value *document);

/** Reads an item where a value is expected, so that a string stays one.
@return false for NULL */
bool read_value(Item *item, Argument argument, Value *value);

/** The same for the text that an item of the JSON type has given. */
Value value_of_printed(const String &text, Argument argument);

/** A document that is parsed only as far as the paths that are asked for need. */
class Document {
 public:
  /** @param buffer must last as long as this */
  Document(Item *item, Argument argument, String *buffer);

  bool is_null() const { return m_is_null; }

  /** Appends what the path names. */
  void copy(const Path &path, Wrapping wrapping, std::vector<Value> *found);
  /** For a path with no wildcard. @return whether there is such a value */
  bool copy_one(const Path &path, Wrapping wrapping, Value *found);
  bool has(const Path &path);

 private:
  Value *whole();
  const char *start_of(const Path &path, Wrapping wrapping) const;

  const Argument m_argument;
  /** While it is not parsed. */
  const String *m_text = nullptr;
  Value m_value;
  bool m_is_null;
};

}  // namespace json
}  // namespace outrider
