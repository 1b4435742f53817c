// SPDX-License-Identifier: GPL-2.0-only
/* MySQL's binary JSON: a type byte, then a value. An object or array has a count, its
size, a table of key positions (objects only) and a table of values, each a type with an
offset or with a scalar that fits there. Those numbers have 2 bytes, or 4 in the large
forms. SQL values that JSON lacks are "opaque": a column type, a length, and that type's
bytes. */
#pragma once

#include "mysql5/bytes.h"
#include "value.h"

namespace outrider {
namespace json {

enum BinaryType {
  kSmallObject,
  kLargeObject,
  kSmallArray,
  kLargeArray,
  kLiteral,
  kInt16,
  kUint16,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kDouble,
  kString,
  kOpaque = 15
};

/** Throws mysql5::Damaged. */
Value decode(mysql5::Bytes binary);

}  // namespace json
}  // namespace outrider
