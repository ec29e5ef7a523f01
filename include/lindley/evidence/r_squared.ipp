#pragma once

#include "lindley/evidence/r_squared.hpp"

#include <algorithm>

#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/outcome/response_scale.hpp"
#include "lindley/predict/row_engine.hpp"

namespace lindley {

namespace detail {

inline void require_residual_variance(const AnyModel& model, std::span<const Observation> rows) {
  const auto refuse = [&](const std::string& reason) {
    throw Error("R-squared needs residuals, but " + model.design().response_name() + " " + reason +
                "; compare models by cross-validation instead");
  };
  if (model.likelihood().traits().response == AnyFamily::Response::nominal)
    refuse("has categories without an order");
  if (is_circular(model)) refuse("lies on a circle");
  if (std::ranges::any_of(rows, [](const Observation& row) { return row.censoring != 0; }))
    refuse("is censored in some rows");
}

}  // namespace detail

LINDLEY_INLINE Quantity bayes_r2(const ModelDraws& whole, const RSquaredOptions& options) {
  const ModelDraws source = whole.response(options.resp);
  const std::vector<Observation> observed = observations(source.design().rows());
  detail::require_residual_variance(source.model(), observed);
  const Vector response = detail::observed_responses(source.model());
  if (response.size() < 2) throw Error("R-squared needs at least two responses");
  const RowEngine engine(source,
                         {.outcome = Outcome::mean(), .target = options.target, .threads = options.threads});
  const Vector weights = detail::copy_of(detail::mapped(observed, &Observation::weight));
  // Measuring from the responses' mean keeps the digits of those far from zero.
  const double centre = weights.dot(response) / weights.sum();
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(engine.draws()), squares = sums, products = sums;
  engine.for_each_row_in_turn([&](std::span<const Index> rows, const Vector& expected, int /*member*/) {
    double count = 0, responses = 0;
    for (const Index row : rows) {
      count += weights[row];
      responses += weights[row] * (response[row] - centre);
    }
    const auto deviations = expected.array() - centre;
    sums += count * deviations;
    squares += count * deviations.square();
    products += responses * deviations;
  });
  const Eigen::ArrayXd explained = (squares - sums.square() / weights.sum()).max(0.0);
  const Eigen::ArrayXd residual =
      (weights.array() * (response.array() - centre).square()).sum() - 2 * products + explained;
  Quantity result{"R2", explained / (explained + residual), source.draws().chains(), engine.warnings()};
  detail::require_finite_draws(result);
  return result;
}

}  // namespace lindley
