// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "refusal.h"

namespace outrider {
namespace json {

// Applications match on these numbers and texts, so they are 5.7's.
namespace {

std::string place_of(Argument argument) {
  return "argument " + std::to_string(argument.number) + " to function " +
         argument.function;
}

std::string words_of(const BadText &fault) {
  return std::string(": \"") + fault.reason + "\" at position " +
         std::to_string(fault.position);
}

}  // namespace

Refusal bad_column_text(const BadText &fault, const std::string &column) {
  return {3140, "Invalid JSON text" + words_of(fault) + " in value for column '" +
                    column + "'."};
}

Refusal bad_argument_text(const BadText &fault, Argument argument) {
  return {3141, "Invalid JSON text in " + place_of(argument) + words_of(fault) + '.'};
}

Refusal bad_path(size_t position) {
  return {3143, "Invalid JSON path expression. The error is around character position " +
                    std::to_string(position) + '.'};
}

Refusal binary_string() {
  return {3144, "Cannot create a JSON value from a string with CHARACTER SET 'binary'."};
}

Refusal not_a_document(Argument argument) {
  return {3146, "Invalid data type for JSON data in " + place_of(argument) +
                    "; a JSON string or JSON type is required."};
}

Refusal not_a_string(Argument argument) {
  return {3064, "Incorrect type for argument " + std::to_string(argument.number) +
                    " in function " + argument.function + '.'};
}

Refusal wildcard() {
  return {3149,
          "In this situation, path expressions may not contain the * and ** tokens."};
}

Refusal whole_document() {
  return {3153, "The path expression '$' is not allowed in this context."};
}

Refusal not_one_or_all(const char *function) {
  return {3154, std::string("The oneOrAll argument to ") + function +
                    " may take these values: 'one' or 'all'."};
}

Refusal too_deep() { return {3157, "The JSON document exceeds the maximum depth."}; }

Refusal name_too_long() {
  return {3151, "The JSON object contains a key name that is too long."};
}

Refusal in_key(const char *column) {
  return {3152, std::string("JSON column '") + column +
                    "' cannot be used in key specification."};
}

Refusal null_name() {
  return {3158, "JSON documents may not contain NULL member names."};
}

Refusal not_a_cell() {
  return {3165, "A path expression is not a path to a cell in an array."};
}

Refusal bad_escape() { return {ER_WRONG_ARGUMENTS, "Incorrect arguments to ESCAPE"}; }

void report(const Refusal &refusal) {
  if (refusal.code) my_message(refusal.code, refusal.message.c_str(), MYF(0));
}

void report_no_memory() { my_error(ER_OUT_OF_RESOURCES, MYF(0)); }

}  // namespace json
}  // namespace outrider
