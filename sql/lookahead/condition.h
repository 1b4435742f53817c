// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <functional>
#include <string>
#include <vector>

class Field;
class Item;
struct TABLE;

namespace outrider {

/** The part of a WHERE clause that can be tested on stored bytes, with no side effect.
It decides only which pages are prefetched. What it leaves out is taken to be true. */
struct Condition {
  enum Kind { kAll, kAny, kCompare, kLike, kNull };
  /** The outcomes that pass. LIKE and IS NULL are kEqual when they hold. */
  enum Order : unsigned { kLess = 1, kEqual = 2, kGreater = 4 };

  bool is_true() const { return kind == kAll && parts.empty(); }

  Kind kind = kAll;
  std::vector<Condition> parts;

  const Field *column = nullptr;
  /** If not 0, the column is an integer, and its remainder is compared with `remainder`.
   */
  long long divisor = 0;
  long long remainder = 0;
  unsigned orders = 0;
  /** What the column is compared with: another column, or else the constant. */
  const Field *other = nullptr;
  std::string constant;
  /** Whether that is as in a row buffer. If not, it is text in the column's encoding. */
  bool is_image = false;
};

/** @param where     may be nullptr
@param is_known  says which other tables' columns it may use; by default none */
Condition condition_on(const TABLE &table, Item *where,
                       const std::function<bool(const TABLE &)> &is_known = nullptr);

/** That of the running statement, if it is an UPDATE or a DELETE of this table alone. */
Condition condition_of_change(const TABLE &table);

/** @return the column that the item is, or nullptr */
Field *as_field(Item *item);

/** Whether its value is in the row as it is, so that it can be copied and compared. */
bool has_plain_bytes(const Field &field);

}  // namespace outrider
