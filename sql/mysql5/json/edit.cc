// SPDX-License-Identifier: GPL-2.0-only
#include "edit.h"

#include <algorithm>

#include "refusal.h"

namespace outrider {
namespace json {

namespace {

Value *follow(Value *value, const Path &path, size_t steps,
              Wrapping wrapping = Wrapping::kOn) {
  for (size_t i = 0; value && i < steps; i++)
    value = child(value, path.steps[i], wrapping);
  return value;
}

Value *target_of(Value *document, const Path &path) {
  return follow(document, path, path.steps.size());
}

/** Printing finds a value that is too deep, but many edits could first exhaust the stack.
 */
void bound_depth(const Path &path) {
  if (path.steps.size() > kMaxDepth) throw too_deep();
}

void add(Value *document, const Path &path, Value value) {
  Value *parent = follow(document, path, path.steps.size() - 1);
  if (!parent) return;
  bound_depth(path);
  if (path.steps.back().type == Step::kCell) {
    parent->make_array();
    parent->items.push_back(std::move(value));
  } else if (parent->is_object()) {
    parent->add_member(path.steps.back().name).become(std::move(value));
  }
}

}  // namespace

void set(Value *document, const Path &path, Value value) {
  (target_of(document, path) ? replace : add)(document, path, std::move(value));
}

void insert(Value *document, const Path &path, Value value) {
  if (!target_of(document, path)) add(document, path, std::move(value));
}

void replace(Value *document, const Path &path, Value value) {
  Value *target = target_of(document, path);
  if (!target) return;
  bound_depth(path);
  target->become(std::move(value));
}

void append_to_array(Value *document, const Path &path, Value value) {
  Value *target = target_of(document, path);
  if (!target) return;
  bound_depth(path);
  target->make_array();
  target->items.push_back(std::move(value));
}

void insert_into_array(Value *document, const Path &path, Value value) {
  Value *array = follow(document, path, path.steps.size() - 1, Wrapping::kOff);
  if (!array || !array->is_array()) return;
  bound_depth(path);
  const size_t index = std::min(path.steps.back().index, array->items.size());
  array->items.insert(array->items.begin() + std::ptrdiff_t(index), std::move(value));
}

void remove(Value *document, const Path &path) {
  const Value *target = target_of(document, path);
  // A trailing [0] may have named the value itself, so its container is further up.
  for (size_t steps = path.steps.size(); target && steps--;) {
    Value *parent = follow(document, path, steps);
    if (parent == target) continue;
    parent->items.erase(parent->items.begin() + (target - parent->items.data()));
    return;
  }
}

void merge(Value *document, Value other) {
  if (!document->is_object() || !other.is_object()) {
    document->make_array();
    other.make_array();
    std::move(other.items.begin(), other.items.end(),
              std::back_inserter(document->items));
    return;
  }
  std::vector<Value> added;
  for (Value &member : other.items) {
    if (Value *same = document->member(member.name))
      merge(same, std::move(member));
    else
      added.push_back(std::move(member));
  }
  std::move(added.begin(), added.end(), std::back_inserter(document->items));
  document->sort_members();
}

void apply_patch(Value *document, Value patch) {
  if (!patch.is_object()) return document->become(std::move(patch));
  if (!document->is_object()) document->become(Value(Kind::kObject));
  Value result(Kind::kObject);
  for (Value &change : patch.items) {
    if (change.kind == Kind::kNull) continue;
    Value *old = document->member(change.name);
    result.items.emplace_back();
    Value &member = result.items.back();
    // The names must stay where they are, since both objects are still searched.
    if (old) {
      std::swap(member, *old);
      old->name = change.name;
    }
    member.name = change.name;
    Value part;
    std::swap(part, change);
    change.name = member.name;
    apply_patch(&member, std::move(part));
  }
  for (Value &member : document->items)
    if (!patch.member(member.name)) result.items.push_back(std::move(member));
  result.sort_members();
  document->become(std::move(result));
}

}  // namespace json
}  // namespace outrider
