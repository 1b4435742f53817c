// SPDX-License-Identifier: GPL-2.0-only
// MySQL's errors about JSON. They are thrown within this folder, and never through
// upstream's frames.
#pragma once

#include <new>
#include <string>

namespace outrider {
namespace json {

struct Refusal {
  /** 0 if the session has an error already. */
  unsigned code;
  std::string message;
};

/** Where an argument is, for a message. */
struct Argument {
  const char *function;
  /** From 1. */
  unsigned number;
};

/** The parser's complaint. Who called the parser knows which Refusal that makes. */
struct BadText {
  const char *reason;
  size_t position;
};

Refusal bad_column_text(const BadText &fault, const std::string &column);
Refusal bad_argument_text(const BadText &fault, Argument argument);
Refusal bad_path(size_t position);
Refusal binary_string();
Refusal not_a_document(Argument argument);
Refusal not_a_string(Argument argument);
Refusal wildcard();
Refusal whole_document();
Refusal not_one_or_all(const char *function);
Refusal too_deep();
Refusal name_too_long();
Refusal in_key(const char *column);
Refusal null_name();
Refusal not_a_cell();
Refusal bad_escape();
/** Stops the work after my_error(). */
inline Refusal reported() { return {0, ""}; }

/** Gives the current session the error. */
void report(const Refusal &refusal);
void report_no_memory();

/** Runs the work, and reports what it throws. @return whether it got through */
template <typename Work>
bool attempt(Work work) {
  try {
    work();
    return true;
  } catch (const Refusal &refusal) {
    report(refusal);
  } catch (const std::bad_alloc &) {
    report_no_memory();
  }
  return false;
}

}  // namespace json
}  // namespace outrider
