// Any result as JSON.
#pragma once

#include <ostream>
#include <sstream>
#include <string>
#include <utility>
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

// The text of `to_json_value`. That of a single table is written without holding more than a row of it.
LINDLEY_INLINE void write_json(std::ostream& stream, const Sheet& sheet);
LINDLEY_INLINE void write_json(std::ostream& stream, const std::vector<Sheet>& sheets);

template <Tabular Result>
std::string to_json_text(const Result& result) {
  std::ostringstream text;
  write_json(text, tabulate(result));
  return std::move(text).str();
}

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/json.ipp"
#endif
