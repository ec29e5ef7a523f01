#pragma once

#include "lindley/model/simulate.hpp"

#include <utility>
#include <vector>

#include "lindley/detail/engine/population/population.hpp"
#include "lindley/detail/engine/simulation.hpp"

namespace lindley {

LINDLEY_INLINE Draws draw_from_prior(const AnyModel& model, const PriorDrawOptions& options) {
  if (options.draws < 1) throw Error("draws is " + std::to_string(options.draws) + "; give at least 1");
  const detail::Population population(model);
  detail::Point point = population.point();
  std::vector<double> draw(model.variables().names.size());
  Matrix values(options.draws, std::ssize(draw));
  Rng rng(options.seed);
  for (Index row = 0; row < options.draws; ++row) {
    population.draw_from_prior(rng, point);
    population.write(point, draw, detail::Centred::for_priors);
    detail::draw_missing_values(model, draw, rng);
    for (Index v = 0; v < values.cols(); ++v) values(row, v) = draw[v];
  }
  return {model.variables().names, std::move(values), 1};
}

LINDLEY_INLINE Vector simulate_responses(const AnyModel& model, const Vector& draw, Rng& rng) {
  if (draw.size() != std::ssize(model.variables().names)) {
    throw Error("the draw has " + detail::counted(draw.size(), "value") + ", but the model has " +
                detail::counted(std::ssize(model.variables().names), "variable"));
  }
  std::vector<double> own(draw.begin(), draw.end());
  return detail::simulate_columns(model, own, rng).reshaped();
}

}  // namespace lindley
