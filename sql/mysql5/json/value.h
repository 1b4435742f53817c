// SPDX-License-Identifier: GPL-2.0-only
/* The one model of a JSON value. Tables and temporary results hold its text; functions
pass the value itself to each other, so that a date or a decimal keeps its kind. */
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct st_mysql_time;

namespace outrider {
namespace json {

/** A scalar counts as a level. */
constexpr size_t kMaxDepth = 100;

enum class Kind : uint8_t {
  kNull,
  kSigned,
  kUnsigned,
  kDouble,
  kDecimal,
  kString,
  kObject,
  kArray,
  kBoolean,
  kDate,
  kTime,
  kDatetime,
  kTimestamp,
  /** The bytes of an SQL type that JSON lacks. */
  kOpaque
};

struct Value {
  explicit Value(Kind kind = Kind::kNull) : kind(kind) {}
  Value(Kind kind, std::string text) : kind(kind), text(std::move(text)) {}

  static Value of_integer(Kind kind, int64_t integer);
  static Value of_double(double real);
  static Value of_time(Kind kind, const st_mysql_time &time);
  static Value of_bytes(unsigned column_type, std::string bytes);

  bool is_array() const { return kind == Kind::kArray; }
  bool is_object() const { return kind == Kind::kObject; }
  bool is_container() const { return is_array() || is_object(); }
  bool is_time() const { return kind >= Kind::kDate && kind <= Kind::kTimestamp; }
  size_t depth() const;

  /** Takes another's place in a container, and so keeps its own name. */
  void become(Value other);
  /** Anything but an array becomes an array's only element. */
  void make_array();

  /** @return null if there is none, or if this is no object */
  Value *member(const std::string &wanted);
  const Value *member(const std::string &wanted) const;
  /** Adds a member that is null, unless there is one. */
  Value &add_member(const std::string &wanted);
  /** Call it after appending to an object's items. Of equal names the first stays. */
  void sort_members();

  Kind kind;
  /** Whether it was read from a table, where a date cannot be told from a string. */
  bool is_stored = false;
  union {
    /** Also a boolean, a packed time, and an opaque value's column type. */
    int64_t integer = 0;
    double real;
  };
  /** A string's characters, opaque bytes, or a decimal or a time as it is printed. */
  std::string text;
  /** Of a member. */
  std::string name;
  /** Elements, or members with the shortest name first. */
  std::vector<Value> items;
};

/** Turns a stored string back into a date or a time, if it is printed exactly as one. */
void recover_time(Value *value);

}  // namespace json
}  // namespace outrider
