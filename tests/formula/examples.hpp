// A small table, and the outlines of families, for the tests of designs and priors.
#pragma once

#include <string>
#include <vector>

#include "lindley/family/catalogue.hpp"
#include "lindley/formula/design.hpp"
#include "support/catch.hpp"

namespace ly = lindley;
using Names = std::vector<std::string>;

inline ly::Column numbers(std::string name, std::vector<double> values) {
  return {std::move(name), std::move(values)};
}
inline ly::Column labels(std::string name, const Names& values) { return {std::move(name), values}; }

inline ly::Table example_table() {
  return ly::Table({numbers("y", {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8}),
                    numbers("x", {1, 2, 4, 3, 7, 5, 8, 6, 9, 12, 10, 11}),
                    numbers("k", {1, 2, 10, 2, 10, 1, 10, 1, 2, 1, 2, 10}),
                    labels("f", {"a", "b", "c", "a", "b", "c", "a", "b", "c", "a", "b", "c"}),
                    labels("g", {"u", "v", "u", "v", "u", "v", "u", "v", "u", "v", "u", "v"}),
                    labels("s", {"1", "1", "1", "1", "1", "1", "2", "2", "2", "3", "3", "3"}),
                    numbers("age", {20, 20, 20, 20, 20, 20, 30, 30, 30, 40, 40, 40})});
}

inline ly::AnyFamily family_outline(ly::AnyFamily::Response response = ly::AnyFamily::Response::number) {
  using Response = ly::AnyFamily::Response;
  if (response == Response::number) return ly::family_from({"normal"});
  return ly::family_from({response == Response::category
                              ? "cumulative"
                              : (response == Response::binary ? "bernoulli" : "binomial")});
}

inline ly::Design design_of(Names formulas, const ly::Table& table = example_table(),
                            ly::DesignOptions options = {}) {
  return {std::move(formulas), table, family_outline(), std::move(options)};
}

inline Names coefficient_names(const ly::Design& design) {
  Names names;
  for (ly::Index i = 0; i < std::ssize(design.coefficients()); ++i)
    names.push_back(design.coefficient_name(i));
  return names;
}

inline std::vector<double> row_of(const ly::Matrix& matrix, ly::Index row) {
  std::vector<double> values;
  for (ly::Index j = 0; j < matrix.cols(); ++j) values.push_back(matrix(row, j));
  return values;
}

inline std::vector<double> listed(const ly::Vector& vector) {
  return {vector.data(), vector.data() + vector.size()};
}
