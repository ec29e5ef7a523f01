// Between a population's points and the draws that users see.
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

// From the columns' means to their zeros, or with a direction of -1 back.
LINDLEY_INLINE void Population::shift_intercepts(std::span<double> draw, double direction) const {
  const Numbers<const double> coefficients = draw.first(layout_.coefficients);
  for (const Priors::Centring& centring : model_.priors().centrings) {
    draw[centring.intercept] -= direction * dot(centring.means, coefficients);
  }
  for (const auto& [first, count, means] : cutpoints_) {
    const double shift = direction * dot(means, coefficients);
    for (Index k = first; k < first + count; ++k) draw[singles_[k].variable] += shift;
  }
}

LINDLEY_INLINE void Population::write(const Point& point, std::span<double> draw, Centred centred) const {
  for (Index i = 0; i < std::ssize(singles_); ++i) {
    draw[singles_[i].variable] = i < layout_.coefficients ? point.latent[i] : point.singles[i];
  }
  shift_intercepts(draw, 1);
  for (std::size_t g = 0; g < covariances_.size(); ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    if (group.effects == 0) continue;
    const Variables::Group& variables = model_.variables().groups[group.grouping];
    point.covariances[g].write_correlations(draw.data() + variables.correlations);
    for (Index e = 0; e < group.effects; ++e) {
      double* const effects = draw.data() + variables.effect(0, e);
      std::copy_n(&point.latent[group.at(0, e)], group.levels, effects);
      if (point.singles[first_sds_[g] + e] == 0) std::fill_n(effects, group.levels, 0.0);
    }
    shift_effects(model_.priors().groups[group.grouping], draw.data() + variables.effects, group.levels,
                  group.levels, 1, centred);
  }
  shift_covariances(model_, draw, 1, centred);
  for (std::size_t v = 0; v < latents_.size(); ++v) {
    const Variables::Group& effects = model_.variables().groups[model_.design().latents()[v].grouping];
    double* const values = &draw[model_.variables().latents[v]];
    std::fill_n(values, effects.levels, model_.design().latents()[v].mean);
    for (const LatentValue& value : latents_[v])
      values[value.level] = value.origin + value.scale * draw[effects.effect(value.level, 0)];
  }
}

LINDLEY_INLINE void Population::read(std::span<const double> draw, double* position) const {
  const Variables& variables = model_.variables();
  std::vector<double> centred(draw.begin(), draw.begin() + variables.population);
  shift_intercepts(centred, -1);
  shift_covariances(model_, centred, -1);
  for (const Joint& joint : joints_) joint.prior.unconstrain(&centred[singles_[joint.first].variable]);
  for (const Single& single : singles_) {
    if (single.coordinate < 0) continue;
    const double base = single.after < 0 ? 0 : centred[singles_[single.after].variable];
    const double free = single.coordinate_of(centred[single.variable] - base);
    if (!std::isfinite(free)) {
      throw Error(variables.names[single.variable] + " is " + rounded_text(centred[single.variable]) +
                  ", but must lie strictly between " + rounded_text(base + single.lower) + " and " +
                  rounded_text(single.upper));
    }
    position[single.coordinate] = free;
  }
  for (std::size_t g = 0; g < covariances_.size(); ++g) {
    if (layout_.groups[g].effects == 0) continue;
    const int grouping = layout_.groups[g].grouping;
    if (!covariances_[g].to_free(centred.data() + variables.groups[grouping].correlations,
                                 position + first_correlations_[g])) {
      throw Error("the correlations of " + in_quotes(model_.design().grouping_names()[grouping]) +
                  " are not those of a positive definite matrix");
    }
  }
  Vector singles(std::ssize(singles_));
  for (Index i = 0; i < singles.size(); ++i) singles[i] = centred[singles_[i].variable];
  for (const Pair& pair : pairs_) {
    const CorrelationScale::Free centre = pair.scale.at(0, signal_product(pair, singles));
    position[pair.coordinate] = (position[pair.coordinate] - centre.value) / centre.width;
  }
}

LINDLEY_INLINE void Population::read_effects(std::span<const double> draw, Point& point) const {
  for (const LatentLayout::Group& group : layout_.groups) {
    for (Index e = 0; e < group.effects; ++e) {
      const Index first = model_.variables().groups[group.grouping].effect(0, e);
      std::copy_n(&draw[first], group.levels, &point.latent[group.at(0, e)]);
    }
    if (group.effects == 0) continue;
    shift_effects(model_.priors().groups[group.grouping], &point.latent[group.offset], group.levels,
                  group.stride, -1);
  }
}

LINDLEY_INLINE void Population::draw_from_prior(Rng& rng, Point& point) const {
  for (Index i = 0; i < std::ssize(singles_); ++i) {
    const ScalarPrior* prior = singles_[i].prior;
    if (prior == nullptr) {
      if (singles_[i].after >= 0) point.singles[i] = point.singles[singles_[i].after];
      continue;
    }
    if (!prior->proper()) {
      throw Error(model_.variables().names[singles_[i].variable] +
                  " has a flat prior, from which nothing can be drawn; give it a proper one");
    }
    point.singles[i] = prior->draw(rng);
  }
  for (const auto& [members, dirichlet, link] : orders_) {
    if (!dirichlet.empty()) draw_cutpoints(link, dirichlet, rng, &point.singles[members.front()]);
    std::vector<double> values = mapped(members, [&](Index i) { return point.singles[i]; });
    std::ranges::sort(values);
    for (std::size_t k = 0; k < values.size(); ++k) point.singles[members[k]] = values[k];
  }
  for (const Joint& joint : joints_) joint.prior.draw(rng, &point.singles[joint.first]);
  for (std::size_t g = 0; g < covariances_.size(); ++g)
    covariances_[g].draw_free(rng, point.free_correlations.data() + first_correlations_[g]);
  derive(point);

  for (std::size_t g = 0; g < covariances_.size(); ++g) {
    const LatentLayout::Group& group = layout_.groups[g];
    const Covariance& covariance = point.covariances[g];
    Vector noise(group.effects);
    const Index degrees =
        layout_.coefficients + model_.priors().scalar_for(ModelParameter::Use::degrees, group.grouping);
    for (Index level = 0; level < group.levels; ++level) {
      const double half = degrees < layout_.fixed ? point.singles[degrees] / 2 : 0;
      const double width = half > 0 ? std::sqrt(half / rng.gamma(half)) : 1;
      for (Index e = 0; e < group.effects; ++e) {
        noise[e] = width * rng.normal();
        double total = 0;
        for (Index k = 0; k <= e; ++k) total += covariance.correlation_root()(e, k) * noise[k];
        point.latent[group.at(level, e)] = covariance.sds()[e] * total;
      }
    }
  }
}

}  // namespace lindley::detail
