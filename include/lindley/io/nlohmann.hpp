// Any result as a value of nlohmann/json, for programs that use that library. No other header includes this.
#pragma once

#include <nlohmann/json.hpp>

#include "lindley/io/json.hpp"

namespace lindley {

template <Tabular Result>
nlohmann::ordered_json to_nlohmann(const Result& result) {
  return nlohmann::ordered_json::parse(to_json_text(result));
}

}  // namespace lindley
