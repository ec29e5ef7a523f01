// How a factor's levels become columns.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lindley/core/matrix.hpp"

namespace lindley {

// A scheme by name, or a matrix of the user's own.
struct ContrastCoding {
  // treatment, sum, helmert, successive, polynomial or equal_prior, or R's name for one (contr.sum)
  std::string name{};
  std::vector<std::vector<double>> matrix{};  // a row for each of the factor's levels, in their order
  std::vector<std::string> columns{};         // the names of the matrix's columns: 1, 2, ... if empty

  ContrastCoding() = default;
  ContrastCoding(const char* scheme) : name(scheme) {}
  ContrastCoding(std::string scheme) : name(std::move(scheme)) {}
  ContrastCoding(std::vector<std::vector<double>> rows, std::vector<std::string> column_names = {})
      : matrix(std::move(rows)), columns(std::move(column_names)) {}

  bool operator==(const ContrastCoding&) const = default;
};

struct ContrastMatrix {
  Matrix values{};                      // a row for each level
  std::vector<std::string> suffixes{};  // what each column adds to the factor's name
};

LINDLEY_INLINE ContrastMatrix contrast_matrix(const ContrastCoding& coding,
                                              std::span<const std::string> levels);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/formula/contrasts.ipp"
#endif
