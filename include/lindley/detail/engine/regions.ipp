#pragma once

#include "lindley/detail/engine/regions.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/sampler/running_on.hpp"
#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

// A column of the population's coordinates for each row. Rows that were rounded onto a bound are removed.
inline Matrix coordinates_of_rows(const Population& population, const Draws& draws,
                                  std::vector<Index>& rows) {
  Matrix coordinates(population.dimension(), std::ssize(rows));
  std::vector<Index> readable;
  for (const Index row : rows) {
    const Vector draw = draws.values().row(row).head(population.model().variables().population);
    try {
      population.read({draw.data(), static_cast<std::size_t>(draw.size())},
                      coordinates.col(std::ssize(readable)).data());
    } catch (const Error&) {
      continue;
    }
    readable.push_back(row);
  }
  rows = std::move(readable);
  return coordinates.leftCols(std::ssize(rows));
}

// The middle one of the rows, in a transport that is fitted to them.
inline std::optional<Mode> start_among(PosteriorTarget& target, const Draws& draws,
                                       std::span<const Index> rows) {
  const auto position_in = [&](Index row) {
    const Vector draw = draws.values().row(row);
    return target.position_of({draw.data(), static_cast<std::size_t>(draw.size())});
  };
  const Index count = std::min<Index>(std::ssize(rows), 100);
  target.restore({});
  for (Index i = 0; i < count; ++i) target.observe(position_in(rows[i * std::ssize(rows) / count]));
  Vector middle = position_in(rows[rows.size() / 2]), gradient(middle.size());
  target.refit(middle);
  const double log_density = finite_log_density(target, middle, gradient);
  if (log_density == -infinity) return std::nullopt;
  return Mode{{std::move(middle), log_density}, target.learnt()};
}

LINDLEY_INLINE Modes regions_of(PosteriorTarget& target, const Draws& draws, std::vector<Index> rows) {
  if (rows.empty()) rows = all_positions(draws.size());
  target.restore({});
  const Matrix coordinates = coordinates_of_rows(target.population(), draws, rows);
  // The outer bands are narrow, since a posterior changes its shape fastest in its tails.
  return cut_into_bands(coordinates, {0, 60, 250, 750, 940, 1000}, [&](std::span<const std::size_t> columns) {
    return start_among(target, draws, mapped(columns, [&](std::size_t column) { return rows[column]; }));
  });
}

}  // namespace lindley::detail
