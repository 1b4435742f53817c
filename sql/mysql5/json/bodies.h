// SPDX-License-Identifier: GPL-2.0-only
// What each JSON function does. A text comes back as a string, and a count as an integer.
#pragma once

#include "edit.h"

namespace outrider {
namespace json {

class Call;

// building.cc
bool cast(Call &call, Value *result);
/** Of the text that upstream's ST_AsGeoJSON has made. */
bool geojson(Call &call, Value *result);
bool array(Call &call, Value *result);
bool object(Call &call, Value *result);
bool apply_edits(Edit edit, Call &call, Value *result);
template <Edit kEdit>
bool edited(Call &call, Value *result) {
  return apply_edits(kEdit, call, result);
}
bool removed(Call &call, Value *result);
bool merged(Call &call, Value *result);
bool patched(Call &call, Value *result);
bool quote(Call &call, Value *result);
bool unquote(Call &call, Value *result);
bool pretty(Call &call, Value *result);

// inspecting.cc
bool valid(Call &call, Value *result);
bool type_name(Call &call, Value *result);
bool depth(Call &call, Value *result);
bool length(Call &call, Value *result);
bool storage_size(Call &call, Value *result);
bool keys(Call &call, Value *result);
bool extract(Call &call, Value *result);
bool contains(Call &call, Value *result);
bool contains_path(Call &call, Value *result);
bool search(Call &call, Value *result);

}  // namespace json
}  // namespace outrider
