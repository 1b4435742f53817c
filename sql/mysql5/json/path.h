// SPDX-License-Identifier: GPL-2.0-only
// Paths such as $.a[0], and what they name in a value.
#pragma once

#include "value.h"

namespace outrider {
namespace json {

struct Step {
  enum Type { kMember, kCell, kAnyMember, kAnyCell, kAnyDescendant };

  Type type;
  std::string name;
  size_t index;
};

struct Path {
  /** Throws a Refusal. */
  static Path parse(const std::string &text);

  std::vector<Step> steps;
  bool has_wildcard = false;
};

/** Whether [0] of anything but an array is that value itself. */
enum class Wrapping { kOn, kOff };

/** For a step that is no wildcard. @return null if there is no such value */
Value *child(Value *parent, const Step &step, Wrapping wrapping);

/** Every value that the path names, each once. */
std::vector<Value *> find(Value *document, const Path &path, Wrapping wrapping);

/** Appends the step from a container to one of its items. */
void append_step(const Value &container, const Value &item, std::string *path);

}  // namespace json
}  // namespace outrider
