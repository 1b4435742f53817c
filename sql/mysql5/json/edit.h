// SPDX-License-Identifier: GPL-2.0-only
// Changes to a value. A path that names no place changes nothing.
#pragma once

#include "path.h"

namespace outrider {
namespace json {

/** Each takes a path with no wildcard, and may throw a Refusal. */
using Edit = void (*)(Value *document, const Path &path, Value value);

void set(Value *document, const Path &path, Value value);
/** Leaves a value that is there. */
void insert(Value *document, const Path &path, Value value);
/** Adds none that is not there. */
void replace(Value *document, const Path &path, Value value);
void append_to_array(Value *document, const Path &path, Value value);
/** The path must end in a cell. */
void insert_into_array(Value *document, const Path &path, Value value);

/** The path must have a step. */
void remove(Value *document, const Path &path);

/** Keeps every value of both. */
void merge(Value *document, Value other);
/** As RFC 7396 says. */
void apply_patch(Value *document, Value patch);

}  // namespace json
}  // namespace outrider
