#pragma once

#include "lindley/detail/engine/population/population.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lindley/core/error.hpp"
#include "lindley/core/special.hpp"
#include "lindley/detail/engine/population/cutpoint_prior.hpp"
#include "lindley/detail/linalg/correlation.hpp"
#include "lindley/detail/linalg/vectors.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/sampler/optimise.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley::detail {

LINDLEY_INLINE Link Population::scalar_link(Index single) const {
  return model_.priors().parameter_of(single - layout_.coefficients).link;
}

LINDLEY_INLINE void Population::derive_steps(Point& point) const {
  for (std::size_t m = 0; m < first_shares_.size(); ++m) {
    const auto [effect, first, steps] = model_.design().monotonic_effects()[m];
    for (Index i = 0; i < steps; ++i)
      point.singles[first + i] = point.singles[effect] * (steps * point.singles[first_shares_[m] + i] - 1);
  }
}

LINDLEY_INLINE void Population::pull_back_steps(Point& point) const {
  for (std::size_t m = 0; m < first_shares_.size(); ++m) {
    const auto [effect, first, steps] = model_.design().monotonic_effects()[m];
    for (Index i = 0; i < steps; ++i) {
      const double derivative = point.latent_derivatives[first + i];
      point.single_derivatives[effect] += derivative * (steps * point.singles[first_shares_[m] + i] - 1);
      point.single_derivatives[first_shares_[m] + i] += derivative * steps * point.singles[effect];
    }
  }
}

LINDLEY_INLINE double Population::signal_product(const Pair& pair, const Vector& singles) const {
  return singles_[pair.first_sd].scale.signal(singles[pair.first_sd]) *
         singles_[pair.second_sd].scale.signal(singles[pair.second_sd]);
}

LINDLEY_INLINE std::vector<Population::Sampled> Population::sampled() const {
  std::vector<Sampled> result;
  for (Index i = 0; i < std::ssize(singles_); ++i) {
    const Single& single = singles_[i];
    if (single.coordinate >= 0)
      result.push_back({single.coordinate, i, single.variable, single.is_in_order ? nullptr : single.prior});
  }
  return result;
}

LINDLEY_INLINE Point Population::point() const {
  const Index count = std::ssize(singles_);
  Point point{Vector::Zero(layout_.size),
              Vector::Zero(layout_.size),
              covariances_,
              Vector::Zero(count),
              Vector::Zero(count),
              std::vector<Bounded>(count),
              Vector::Zero(dimension_),
              std::vector<CorrelationScale::Free>(pairs_.size())};
  const Vector origin = Vector::Zero(dimension_);
  evaluate(origin.data(), point);
  return point;
}

// Sets all that follows from the singles and the free correlations.
LINDLEY_INLINE double Population::derive(Point& point) const {
  derive_steps(point);
  std::copy_n(point.singles.data(), layout_.coefficients, point.latent.data());
  for (Index s = layout_.coefficients; s < layout_.fixed; ++s) {
    // A constant on the edge of its range, such as a shift of zero, must not spread an infinity.
    constexpr double edge = 700;
    const double linked = to_link_scale(scalar_link(s), point.singles[s]);
    point.latent[s] = std::isinf(linked) && singles_[s].coordinate < 0 ? std::copysign(edge, linked) : linked;
  }
  double log_prior = 0;
  for (std::size_t g = 0; g < covariances_.size(); ++g) {
    log_prior += point.covariances[g].set(point.singles.data() + first_sds_[g],
                                          point.free_correlations.data() + first_correlations_[g]);
  }
  return log_prior;
}

LINDLEY_INLINE double Population::evaluate(const double* position, Point& point) const {
  double log_prior = log_constant_;
  point.latent_derivatives.setZero();
  for (Index i = 0; i < std::ssize(singles_); ++i) {
    const Single& single = singles_[i];
    point.single_derivatives[i] = 0;
    if (single.coordinate < 0) {
      point.singles[i] = single.after < 0 ? single.origin : point.singles[single.after];
      continue;
    }
    const Bounded& bounded = point.transforms[i] = single.at(position[single.coordinate]);
    point.singles[i] = bounded.value + (single.after < 0 ? 0 : point.singles[single.after]);
    log_prior += bounded.log_jacobian;
    if (single.prior == nullptr || single.is_anchor) continue;
    const ScalarPrior::Value prior = single.prior->at(point.singles[i]);
    log_prior += prior.log_density;
    point.single_derivatives[i] = prior.derivative;
  }
  for (const auto& [tied, constant, weights] : ties_) {
    point.singles[tied] = constant + dot(weights, point.singles.head(layout_.coefficients));
    const ScalarPrior::Value prior = singles_[tied].prior->at(point.singles[tied]);
    log_prior += prior.log_density;
    point.single_derivatives[tied] = prior.derivative;
  }
  for (const auto& [members, dirichlet, link] : orders_) {
    if (dirichlet.empty()) continue;
    log_prior += cutpoint_log_density(link, dirichlet, &point.singles[members.front()],
                                      &point.single_derivatives[members.front()]);
  }
  for (const Joint& joint : joints_) log_prior += joint.prior.constrain(&point.singles[joint.first]);
  for (std::size_t p = 0; p < pairs_.size(); ++p) {
    const Pair& pair = pairs_[p];
    const CorrelationScale::Free& free = point.correlation_transforms[p] =
        pair.scale.at(position[pair.coordinate], signal_product(pair, point.singles));
    point.free_correlations[pair.coordinate] = free.value;
    log_prior += std::log(free.width);
  }
  log_prior += derive(point);
  for (const auto& [group, prior] : anchors_) log_prior += prior.log_density(point.covariances[group]);
  return log_prior;
}

LINDLEY_INLINE double Population::stated_log_prior(const Point& point) const {
  double log_prior = 0;
  const auto add = [&](const ScalarPrior* prior, double value) {
    if (prior != nullptr && !prior->constant()) log_prior += prior->at(value).log_density;
  };
  for (Index i = 0; i < layout_.fixed; ++i) add(singles_[i].prior, point.singles[i]);
  for (const auto& [members, dirichlet, link] : orders_) {
    std::vector<double> unused(members.size());
    if (!dirichlet.empty())
      log_prior += cutpoint_log_density(link, dirichlet, &point.singles[members.front()], unused.data());
  }
  for (const Joint& joint : joints_) log_prior += joint.prior.stated_log_density(&point.singles[joint.first]);
  for (std::size_t g = 0; g < covariances_.size(); ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    const Covariance& covariance = point.covariances[g];
    for (std::size_t b = 0; b < group.blocks.size(); ++b) {
      for (Index e = group.blocks[b].first; e < group.blocks[b].first + group.blocks[b].size; ++e) {
        // Centring keeps the covariance's determinant.
        const double sd = sd_of_prior(point, g, e);
        add(singles_[first_sds_[g] + e].prior, sd);
        log_prior += 2 * (model_.priors().groups[group.grouping].lkj[b] - 1) *
                     std::log(covariance.correlation_root()(e, e) * covariance.sds()[e] / sd);
      }
    }
  }
  return log_prior;
}

LINDLEY_INLINE double Population::sd_of_prior(const Point& point, std::size_t group, Index effect) const {
  for (const Anchor& anchor : anchors_) {
    if (anchor.group == group && anchor.prior.effect() == effect)
      return anchor.prior.sd_at_zero(point.covariances[group]);
  }
  return point.covariances[group].sds()[effect];
}

LINDLEY_INLINE void Population::pull_back(Point& point, double* gradient) const {
  Vector& derivatives = point.single_derivatives;
  for (const auto& [group, prior] : anchors_)
    prior.pull_back(point.covariances[group], derivatives.data() + first_sds_[group]);
  for (std::size_t g = 0; g < covariances_.size(); ++g) {
    point.covariances[g].pull_back(derivatives.data() + first_sds_[g], gradient + first_correlations_[g]);
  }
  pull_back_steps(point);
  for (Index s = layout_.coefficients; s < layout_.fixed; ++s) {
    if (point.latent_derivatives[s] != 0)
      derivatives[s] += point.latent_derivatives[s] / natural_per_link(scalar_link(s), point.latent[s]);
  }
  for (const Joint& joint : joints_)
    joint.prior.pull_back(&point.singles[joint.first], &derivatives[joint.first]);
  for (const auto& [tied, constant, weights] : ties_)
    derivatives.head(layout_.coefficients) += (derivatives[tied] + point.latent_derivatives[tied]) * weights;
  for (std::size_t p = 0; p < pairs_.size(); ++p) {
    const Pair& pair = pairs_[p];
    const CorrelationScale::Free& free = point.correlation_transforms[p];
    const double per_log_signal =
        signal_product(pair, point.singles) *
        (gradient[pair.coordinate] * free.product_derivative + free.log_width_derivative);
    for (const Index sd : {pair.first_sd, pair.second_sd}) {
      derivatives[sd] += per_log_signal * singles_[sd].scale.signal_growth(point.singles[sd]);
    }
    gradient[pair.coordinate] *= free.width;
  }
  for (Index i = std::ssize(singles_) - 1; i >= 0; --i) {
    const Single& single = singles_[i];
    if (i < layout_.coefficients) derivatives[i] += point.latent_derivatives[i];
    if (single.after >= 0) derivatives[single.after] += derivatives[i];
    if (single.coordinate < 0) continue;
    const Bounded& bounded = point.transforms[i];
    gradient[single.coordinate] = derivatives[i] * bounded.derivative + bounded.log_jacobian_derivative;
  }
}

LINDLEY_INLINE Vector Population::estimate_scales(const Vector& mode, const Matrix& curvature) const {
  Point at_mode = point();
  evaluate(mode.data(), at_mode);
  const Matrix spread = covariance_factor(curvature);
  Vector scales = Vector::Zero(scale_count());
  Index next = 0;
  for (Index i = layout_.fixed; i < std::ssize(singles_); ++i, ++next) {
    const Single& single = singles_[i];
    if (single.coordinate < 0 || single.lower > 0 || single.upper < infinity) continue;
    // Noise widens log(sd) by the factor 1 + noise / sd^2. Too much costs more than too little, so half is
    // taken.
    double variance = 0;
    for (Index j = 0; j <= single.coordinate; ++j) variance += std::pow(spread(single.coordinate, j), 2);
    const double widening = std::min(single.step * std::sqrt(variance), 1.0) / single.scale.error;
    if (widening > 1) scales[next] = 0.5 * at_mode.singles[i] * at_mode.singles[i] * (widening - 1);
  }
  const auto signal = [&](Index sd) {
    return SdScale{scales[sd - layout_.fixed]}.signal(at_mode.singles[sd]);
  };
  for (const Pair& pair : pairs_) {
    const double product = signal(pair.first_sd) * signal(pair.second_sd);
    const double from_data = (curvature(pair.coordinate, pair.coordinate) - 1) * pair.scale.prior_precision;
    if (from_data > 0) {
      scales[next] = from_data / (product * product);
      scales[next + 1] = from_data * at_mode.free_correlations[pair.coordinate] / product;
    }
    next += 2;
  }
  return scales;
}

LINDLEY_INLINE void Population::rescale(const Vector& scales) {
  const double* next = scales.data();
  for (Index i = layout_.fixed; i < std::ssize(singles_); ++i) singles_[i].scale.noise = *next++;
  for (Pair& pair : pairs_) {
    pair.scale.information = *next++;
    pair.scale.score = *next++;
  }
}

}  // namespace lindley::detail
