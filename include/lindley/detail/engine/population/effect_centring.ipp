#pragma once

#include "lindley/detail/engine/population/effect_centring.hpp"

#include <algorithm>
#include <cmath>

#include "lindley/detail/linalg/correlation.hpp"

namespace lindley::detail {

// Makes effect `intercept` of one block a weighted sum of its effects. It divides by no other SD, as those
// may be zero.
inline void replace_effect(Index intercept, const Vector& weights, double* sds, double* correlations) {
  const auto correlation = [correlations](Index a, Index b) -> double& {
    return correlations[correlation_count(std::max(a, b)) + std::min(a, b)];
  };
  Vector with_each = Vector::Zero(weights.size());  // its covariance with each standardised effect
  double variance = 0;
  for (Index e = 0; e < weights.size(); ++e) {
    for (Index k = 0; k < weights.size(); ++k)
      with_each[e] += weights[k] * sds[k] * (k == e ? 1 : correlation(k, e));
    variance += weights[e] * sds[e] * with_each[e];
  }
  sds[intercept] = std::sqrt(variance);
  for (Index e = 0; e < weights.size(); ++e) {
    if (e != intercept) correlation(intercept, e) = with_each[e] / sds[intercept];
  }
}

inline const std::vector<Priors::Centring>& centrings_of(const Priors::Group& priors, Centred centred) {
  return centred == Centred::for_engine ? priors.engine_centrings : priors.centrings;
}

LINDLEY_INLINE void shift_covariances(const AnyModel& model, std::span<double> draw, double direction,
                                      Centred centred) {
  for (std::size_t g = 0; g < model.priors().groups.size(); ++g) {
    const Variables::Group& places = model.variables().groups[g];
    for (const auto& [intercept, means] : centrings_of(model.priors().groups[g], centred)) {
      double* correlations = draw.data() + places.correlations;
      for (const auto [first, size] : model.design().groupings()[g].blocks) {
        if (intercept >= first && intercept < first + size) {
          Vector weights = -direction * means.segment(first, size);
          weights[intercept - first] = 1;
          replace_effect(intercept - first, weights, draw.data() + places.sd(first), correlations);
        }
        correlations += correlation_count(size);
      }
    }
  }
}

LINDLEY_INLINE void shift_effects(const Priors::Group& priors, double* effects, Index levels, Index stride,
                                  double direction, Centred centred) {
  for (const auto& [intercept, means] : centrings_of(priors, centred)) {
    for (Index e = 0; e < means.size(); ++e) {
      for (Index level = 0; means[e] != 0 && level < levels; ++level)
        effects[intercept * stride + level] -= direction * means[e] * effects[e * stride + level];
    }
  }
}

}  // namespace lindley::detail
