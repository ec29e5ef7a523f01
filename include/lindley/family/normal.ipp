#pragma once

#include "lindley/family/normal.hpp"

#include "lindley/family/data_scale.hpp"

namespace lindley {
namespace detail {

inline std::vector<FamilyParameter> normal_parameters(const DataScale& scale) {
  return {predicted_parameter("mu", Link::identity, scale), width_parameter("sigma", scale.spread)};
}

}  // namespace detail

LINDLEY_INLINE AnyFamily Normal::erase() {
  return detail::erase_kernel(Normal{}, {.spec = {.name = "normal"}});
}

LINDLEY_INLINE std::vector<FamilyParameter> Normal::parameters(std::span<const Observation> rows) {
  return detail::normal_parameters(detail::mean_and_sd(detail::responses_of(rows)));
}

LINDLEY_INLINE void Normal::merge(std::span<const double> row_cells, std::vector<double>& cells) {
  // Two passes, about the first response: raw sums of squares would cancel far from zero.
  const double count = static_cast<double>(row_cells.size()) / cell_size;
  const double origin = row_cells[2];
  double total = 0;
  for (std::size_t i = 2; i < row_cells.size(); i += cell_size) total += row_cells[i] - origin;
  const double offset = total / count;
  double squares = 0;
  for (std::size_t i = 2; i < row_cells.size(); i += cell_size)
    squares += square(row_cells[i] - origin - offset);
  cells.insert(cells.end(), {count, squares, origin + offset});
}

LINDLEY_INLINE AnyFamily LogNormal::erase() {
  return detail::erase_kernel(LogNormal{}, {.spec = {.name = "lognormal"}});
}

LINDLEY_INLINE std::vector<FamilyParameter> LogNormal::parameters(std::span<const Observation> rows) {
  return detail::normal_parameters(detail::log_mean_and_sd(detail::responses_of(rows)));
}

}  // namespace lindley
