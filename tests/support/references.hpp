// Finds the reference data, which live beside the checkout and are not part of it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "support/catch.hpp"

// The path of a reference file; reports a skip and gives nothing where it is absent.
inline std::optional<std::filesystem::path> reference_file(const std::string& name) {
  const auto path = std::filesystem::path("../shared") / name;
  if (std::filesystem::exists(path)) return path;
  WARN("skipped: no " << path.string());
  return std::nullopt;
}
