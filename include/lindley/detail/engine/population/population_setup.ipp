// Gives each of a population's parameters its coordinate.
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

LINDLEY_INLINE Population::Population(AnyModel model, std::vector<CoefficientRules::Tie> ties)
    : model_(std::move(model)),
      layout_(lay_out(model_)),
      guesses_(guess_parameters(model_)),
      ties_(std::move(ties)) {
  add_coefficients();
  add_scalars();
  for (Index m = 0; m < std::ssize(model_.design().monotonic_effects()); ++m)
    first_shares_.push_back(layout_.coefficients + model_.priors().scalar_for(ModelParameter::Use::steps, m));
  for (std::size_t v = 0; v < model_.design().latents().size(); ++v)
    latents_.push_back(model_.design().latent_values(v));
  first_covariance_coordinate_ = dimension_;
  for (const LatentLayout::Group& group : layout_.groups) add_grouping(group);
}

LINDLEY_INLINE void Population::integrate_out(const std::vector<bool>& coefficients) {
  Index lost = 0;
  for (std::size_t i = 0; i < singles_.size(); ++i) {
    const bool is_lost = i < coefficients.size() && coefficients[i];
    if (singles_[i].coordinate >= 0) singles_[i].coordinate = is_lost ? -1 : singles_[i].coordinate - lost;
    lost += is_lost ? 1 : 0;
  }
  for (Pair& pair : pairs_) pair.coordinate -= lost;
  for (Index& first : first_correlations_) first -= lost;
  first_covariance_coordinate_ -= lost;
  dimension_ -= lost;
}

LINDLEY_INLINE void Population::add_grouping(const LatentLayout::Group& group) {
  const Priors::Group none;
  const Priors::Group& priors = group.effects > 0 ? model_.priors().groups[group.grouping] : none;
  const Index first_sd = std::ssize(singles_);
  for (Index e = 0; e < group.effects; ++e) {
    const ScalarPrior& prior = priors.sds[e];
    const Index variable = model_.variables().groups[group.grouping].sd(e);
    if (e > 0 && singles_.back().variable == variable) {
      singles_.push_back({.prior = nullptr, .variable = variable, .after = std::ssize(singles_) - 1});
      continue;
    }
    const auto sharing = std::ranges::count(model_.variables().groups[group.grouping].sd_of_effect, variable);
    add_single({.prior = &prior, .variable = variable, .lower = prior.lower(), .upper = prior.upper()},
               guesses_.sds[variable - layout_.coefficients], !prior.constant());
    singles_.back().scale.error = 1 / std::sqrt(2 * static_cast<double>(group.levels * sharing));
  }
  for (const Priors::Centring& centring : priors.engine_centrings) {
    if (priors.is_centred(centring.intercept)) continue;
    anchors_.push_back({first_sds_.size(), AnchorPrior(priors, group.blocks, centring)});
    singles_[first_sd + centring.intercept].is_anchor = true;
  }
  first_sds_.push_back(first_sd);
  first_correlations_.push_back(dimension_);
  for (std::size_t b = 0; b < group.blocks.size(); ++b) {
    const Index first = first_sd + group.blocks[b].first, size = group.blocks[b].size;
    for (Index row = 1; row < size; ++row) {
      for (Index column = 0; column < row; ++column) {
        pairs_.push_back(
            {dimension_++, first + column, first + row, {2 * partial_shape(size, column, priors.lkj[b])}});
      }
    }
  }
  log_constant_ += covariances_.emplace_back(group.blocks, priors.lkj).log_constant();
}

LINDLEY_INLINE void Population::add_single(Single single, Guess guess, bool sampled) {
  single.origin = guess.value;
  if (sampled) {
    if (!(single.lower < single.upper)) {
      throw Error("the prior of " + model_.variables().names[single.variable] + " starts at " +
                  rounded_text(single.lower) + ", but the data allow only values below " +
                  rounded_text(single.upper));
    }
    single.coordinate = dimension_++;
    single.origin = unconstrain(guess.value, single.lower, single.upper);
    single.step = guess.scale / std::abs(constrain(single.origin, single.lower, single.upper).derivative);
    if (single.lower > -infinity || single.upper < infinity) single.step = std::min(single.step, 1.0);
    single.log_step = std::log(single.step);
  }
  singles_.push_back(single);
}

// `gap` is the guess of its distance from the one before it.
LINDLEY_INLINE void Population::add_in_order(Single single, Guess guess, double gap, Order& order) {
  single.is_in_order = true;
  if (!order.singles.empty()) {
    guess.value = gap;
    single.after = order.singles.back();
    single.lower = 0;
  }
  order.singles.push_back(std::ssize(singles_));
  add_single(single, guess, true);
  // Order leaves one of the K! arrangements of independent values.
  if (single.prior != nullptr) log_constant_ += std::log(static_cast<double>(order.singles.size()));
}

LINDLEY_INLINE void Population::add_coefficients() {
  const Priors& priors = model_.priors();
  orders_.resize(priors.ordered_intercepts.size());
  for (Index c = 0; c < layout_.coefficients; ++c) {
    const ScalarPrior& prior = priors.coefficients[c];
    const Guess& guess = guesses_.coefficients[c];
    const bool tied = std::ranges::any_of(ties_, [c](const auto& tie) { return tie.coefficient == c; });
    const bool is_derived = model_.design().coefficients()[c].kind == DesignColumn::Kind::derived;
    const Single single{.prior = is_derived ? nullptr : &prior,
                        .variable = c,
                        .lower = prior.lower(),
                        .upper = prior.upper()};
    const std::size_t order =
        first_in(priors.ordered_intercepts, [c](const auto& set) { return has_item(set, c); });
    if (order == orders_.size()) {
      add_single(single, guess, !prior.constant() && !tied && !is_derived);
      continue;
    }
    if (tied)
      throw Error(model_.variables().names[c] +
                  " is kept in order with others, so it cannot be tested at a point");
    const std::vector<Index>& earlier = orders_[order].singles;
    const double before = earlier.empty() ? 0 : guesses_.coefficients[earlier.back()].value;
    add_in_order(single, guess, std::max(guess.value - before, 0.3 * guess.scale), orders_[order]);
  }
}

LINDLEY_INLINE void Population::add_series(const Priors::Series& series) {
  using Role = FamilyParameter::Role;
  const Priors& priors = model_.priors();
  const ModelParameter& parameter = priors.parameter_of(series.first);
  const Index first = std::ssize(singles_), variable = model_.variables().scalars + series.first;
  if (parameter.role != Role::cutpoint) {
    const auto kind =
        parameter.role == Role::share ? JointPrior::Kind::shares : JointPrior::Kind::correlations;
    const JointPrior& joint = joints_.emplace_back(Joint{first, {kind, series.count, series.numbers}}).prior;
    for (Index k = 0; k < series.count; ++k)
      add_single({.prior = nullptr, .variable = variable + k}, {0, parameter.spread}, k < joint.free_count());
    return;
  }

  const ScalarPrior& prior = priors.scalars[series.first].prior;
  if (prior.constant() || prior.lower() > -infinity || prior.upper() < infinity)
    throw Error("the prior of the cutpoints must reach over all numbers, but it is " + prior.text());
  const Design& design = model_.design();
  Vector& means = cutpoints_.emplace_back(Cutpoints{first, series.count, layout_.cutpoint_means}).means;
  for (Index c = 0; !design.responses().empty() && c < means.size(); ++c) {
    if (design.predictors()[design.coefficients()[c].predictor].response != parameter.response) means[c] = 0;
  }
  const auto main = std::ranges::find(priors.parameters, parameter.response, &ModelParameter::response);
  Order order{{}, series.numbers, main->link};
  for (Index k = 0; k < series.count; ++k) {
    constexpr double narrowest_gap = 0.1;
    const Single single{.prior = series.numbers.empty() ? &prior : nullptr, .variable = variable + k};
    const Guess* const guess = &guesses_.scalars[series.first + k];
    if (parameter.increasing) {
      add_in_order(single, *guess, k > 0 ? std::max(guess->value - guess[-1].value, narrowest_gap) : 0,
                   order);
    } else {
      add_single(single, *guess, true);
    }
  }
  orders_.push_back(std::move(order));
}

LINDLEY_INLINE void Population::add_scalars() {
  const Priors& priors = model_.priors();
  for (Index s = 0; s < std::ssize(priors.scalars); ++s) {
    if (const Priors::Series* series = priors.series_of(s)) {
      if (series->first == s) add_series(*series);
      continue;
    }
    const ScalarPrior& prior = priors.scalars[s].prior;
    add_single({.prior = &prior,
                .variable = model_.variables().scalars + s,
                .lower = prior.lower(),
                .upper = std::min(prior.upper(), priors.parameter_of(s).limit)},
               guesses_.scalars[s], !prior.constant());
  }
}

}  // namespace lindley::detail
