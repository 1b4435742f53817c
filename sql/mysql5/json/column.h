// SPDX-License-Identifier: GPL-2.0-only
// A column of binary JSON, in a table that 5.7 wrote or in one of its row events.
#pragma once

class Field;
class Type_handler;

namespace outrider {
namespace mysql5 {

const int kJsonColumnType = 245;

/** Reads as text. A table that is copied gets a JSON column that holds text. */
extern const Type_handler *const binary_json;

/** Whether a replica's column can hold any JSON text. */
bool takes_json_text(const Field &column);

}  // namespace mysql5
}  // namespace outrider
