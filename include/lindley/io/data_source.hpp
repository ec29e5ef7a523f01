// Where an analysis finds its data, and how the files are to be read.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "lindley/data/csv.hpp"
#include "lindley/io/json_value.hpp"

namespace lindley {

struct DataSource {
  std::vector<std::filesystem::path> files{};
  std::optional<FileIds> ids{};  // the column that names each row's file; several files always have one
  CsvOptions options{};
};

LINDLEY_INLINE Table read_data(const DataSource& source);

// A path, a list of paths, or an object with "path", "id_column", "id_pattern" and the members of CsvOptions.
LINDLEY_INLINE DataSource data_source_from_json(const JsonValue& value);
LINDLEY_INLINE JsonValue to_json_value(const DataSource& source);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/io/data_source.ipp"
#endif
