#pragma once

#include "lindley/evidence/density_evidence.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "lindley/detail/evidence/by_mode.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline std::function<DensityValue()> values_of(const TargetFactory& density) {
  return [&density]() -> DensityValue {
    const std::shared_ptr<Target> target = density(1);
    return [target, gradient = Vector(target->dimension())](const Vector& position) mutable {
      return target->log_density(position, gradient);
    };
  };
}

// `positions` has a row for each of the draws.
inline Evidence integrate_density(const std::function<DensityValue()>& density, Index dimension,
                                  const Matrix& positions, const Draws& draws,
                                  std::span<const Transition> statistics, const EvidenceOptions& options) {
  require_valid(options);
  if (options.method == EvidenceMethod::importance) {
    throw Error(
        "the method \"importance\" needs a model's grouping; a density takes \"warp3\" or \"normal\"");
  }
  if (dimension < 1 || positions.cols() != dimension) {
    throw Error("the density has " + counted(dimension, "coordinate") + ", but the draws have " +
                counted(positions.cols(), "variable"));
  }
  // The stream is none that a sampler with the same seed used.
  const Rng rng = Rng(options.seed).stream(~std::uint64_t{0});
  const BridgeInput whole{density, positions.transpose(), draws.chains(), dimension};
  const auto part = [&](const std::vector<Index>& rows) {
    return BridgeInput{density, whole.positions(Eigen::seqN(0, dimension), rows), 1, dimension};
  };
  Evidence result = has_several_modes(statistics)
                        ? ModeRegions(whole.positions, statistics).integrate(part, rng, options)
                        : bridge(whole, rng, options);
  result.reliable = result.reliable && draws.warnings().empty();
  merge_warnings(result.warnings, draws.warnings());
  return judged(result, options.target_mcse);
}

// A density's own draws x have gradients g with  E g = 0  and  cov(x, g) = -1,  in each coordinate. This is
// the largest distance from the first in SDs of the gradient, or a third of that from the second.
inline double gradient_imbalance(Target& target, const Matrix& positions) {
  if (positions.cols() != target.dimension()) return infinity;
  const Index count = std::min<Index>(positions.rows(), 1000);
  Matrix points(positions.cols(), count), gradients(positions.cols(), count);
  Vector gradient(positions.cols());
  for (Index i = 0; i < count; ++i) {
    points.col(i) = positions.row(i * positions.rows() / count);
    if (finite_log_density(target, points.col(i), gradient) == -infinity) return infinity;
    gradients.col(i) = gradient;
  }
  const Vector means = gradients.rowwise().mean();
  gradients.colwise() -= means;
  const Vector sds = gradients.rowwise().norm() / std::sqrt(static_cast<double>(count));
  const Vector covariances = points.cwiseProduct(gradients).rowwise().mean();
  return std::max((means.array().abs() / sds.array().max(1e-300)).maxCoeff(),
                  (covariances.array() + 1).abs().maxCoeff() / 3);
}

LINDLEY_INLINE Evidence evidence_from_draws(const TargetFactory& density, const Draws& draws,
                                            const std::vector<std::string>& constrained_names,
                                            const std::function<Matrix(const Draws&)>& unconstrain,
                                            const EvidenceOptions& options) {
  const std::unique_ptr<Target> target = density(1);
  Matrix positions = draws.values();
  // Names cannot tell a fit's draws from their unconstrained form, but the density can.
  if (!constrained_names.empty() && std::ranges::all_of(constrained_names, [&](const std::string& name) {
        return has_name(draws.names(), name);
      })) {
    constexpr double beyond_chance = 0.2;
    const double as_they_are = gradient_imbalance(*target, positions);
    if (!unconstrain && !(as_they_are < beyond_chance)) {
      throw Error(
          "these are the density's constrained values, and it has no `unconstrain`; pass the fit itself to "
          "marginal_likelihood");
    }
    try {
      if (Matrix converted = unconstrain ? unconstrain(draws) : Matrix();
          gradient_imbalance(*target, converted) <= as_they_are)
        positions = std::move(converted);
    } catch (const Error&) {  // they break the constraints
      if (as_they_are == infinity) throw;
    }
  }
  return integrate_density(values_of(density), target->dimension(), positions, draws, {}, options);
}

}  // namespace detail

LINDLEY_INLINE Evidence marginal_likelihood(const DensityFit& fit, const EvidenceOptions& options) {
  if (!fit.density())
    throw Error(
        "the fit holds no copy of its density; pass the density and its draws to marginal_likelihood");
  return detail::integrate_density(detail::values_of(fit.density()), fit.positions().cols(), fit.positions(),
                                   fit.draws(), fit.run().statistics, options);
}

LINDLEY_INLINE Evidence marginal_likelihood(const std::function<double(const Vector&)>& log_density,
                                            const Draws& draws, const EvidenceOptions& options) {
  return detail::integrate_density([&] { return detail::DensityValue(std::cref(log_density)); },
                                   std::ssize(draws.names()), draws.values(), draws, {}, options);
}

}  // namespace lindley
