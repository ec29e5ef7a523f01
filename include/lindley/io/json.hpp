// Any result as JSON.
#pragma once

#include <string>
#include <vector>

#include "lindley/core/sheet.hpp"
#include "lindley/io/json_value.hpp"

namespace lindley {

// A table is an array of objects, each with the table's "warnings" if it has any. A record is an object,
// with "notes" and "warnings". Numbers keep every digit; those that are not finite are null.
LINDLEY_INLINE JsonValue to_json_value(const Sheet& sheet);

// An object with each sheet under its key, and the "notes" and "warnings" of all. The fields of a record
// without a key are the object's own.
LINDLEY_INLINE JsonValue to_json_value(const std::vector<Sheet>& sheets);

template <Tabular Result>
std::string to_json_text(const Result& result) {
  return to_json_text(to_json_value(tabulate(result)));
}

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/json.ipp"
#endif
