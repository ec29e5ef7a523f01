#pragma once

#include "lindley/prior/priors.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "lindley/detail/prior/default_priors.hpp"
#include "lindley/detail/prior/exchangeable.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"

namespace lindley {
namespace detail {

inline int prior_specificity(const PriorTarget& target) {
  return (target.coef.empty() ? 0 : 8) + (target.group.empty() ? 0 : 4) + (target.dpar.empty() ? 0 : 2) +
         (target.resp.empty() ? 0 : 1);
}

// The positions of the stated priors that select a slot, the most specific first.
inline std::vector<std::size_t> priors_selecting(const PriorSlot& slot,
                                                 std::span<const PriorTarget> targets) {
  std::vector<std::size_t> found =
      positions_where(targets.size(), [&](std::size_t i) { return selects(targets[i], slot); });
  const auto specificity = [&](std::size_t i) { return prior_specificity(targets[i]); };
  std::ranges::stable_sort(found, std::greater(), specificity);
  if (const auto twin = std::ranges::adjacent_find(found, {}, specificity); twin != found.end())
    throw Error(slot.name + " has two priors for " + to_text(targets[twin[1]]) + "; remove one");
  return found;
}

inline void require_plain_prior(const Prior& prior) {
  if (prior.lb || prior.ub) throw Error(prior.distribution.name() + " takes no bounds");
  if (prior.on_variance) throw Error("only the prior of an SD can be on its variance");
}

inline ScalarPrior family_scalar_prior(const Prior& prior, Link link) {
  const double lowest = to_natural_scale(link, -infinity);
  const double highest = to_natural_scale(link, infinity);
  if (prior.on_variance && link != Link::log) throw Error("only the prior of an SD can be on its variance");
  ScalarPrior result(prior, lowest, highest);
  if (result.constant() == lowest || result.constant() == highest) {
    throw Error("a constant must lie strictly between " + exact_text(lowest) + " and " + exact_text(highest));
  }
  return result;
}

// The scalars are those of the parameters without a formula, less any that a curve gives.
inline std::vector<Priors::Scalar> scalars_in(std::span<const PriorSlot> slots, ModelParameters parameters) {
  std::vector<Priors::Scalar> scalars;
  for (std::size_t p = 0; p < parameters.size(); ++p) {
    const auto is_it = [p](const PriorSlot& slot) {
      return slot.kind == PriorSlot::Kind::scalar && slot.index == p;
    };
    if (!parameters[p].is_in_series() && std::ranges::none_of(slots, is_it)) continue;
    scalars.push_back({static_cast<int>(p), {}, parameters[p].role == FamilyParameter::Role::cutpoint});
  }
  return scalars;
}

inline Index scalar_of_slot(const PriorSlot& slot, const Priors& priors) {
  return std::ranges::find(priors.scalars, static_cast<int>(slot.index), &Priors::Scalar::parameter) -
         priors.scalars.begin();
}

// One number stands for all. A single share is 1 whatever its prior.
inline std::vector<double> dirichlet_numbers(const Prior& prior, Index count, const std::string& noun) {
  if (prior.distribution.kind() != Distribution::Kind::dirichlet) throw Error(noun + " take dirichlet(...)");
  std::vector<double> numbers = prior.distribution.parameters();
  if (numbers.size() == 1 || count == 1) numbers.resize(count, numbers.front());
  if (std::ssize(numbers) == count) return numbers;
  throw Error("dirichlet needs a number for each of the " + std::to_string(count) + " " + noun);
}

inline void assign_series_prior(const PriorSlot& slot, const Prior& prior, Priors& priors) {
  using Role = FamilyParameter::Role;
  const ModelParameter& first = priors.parameters[slot.index];
  Priors::Series series{
      scalar_of_slot(slot, priors),
      std::ranges::count_if(priors.parameters,
                            [&](const auto& other) { return first.is_in_series_with(other); }),
      prior};
  const Distribution::Kind kind = prior.distribution.kind();
  if (first.role == Role::correlation) {
    if (kind != Distribution::Kind::lkj)
      throw Error("correlations take lkj(eta); to fix them at zero, turn rescor off");
    series.numbers = prior.distribution.parameters();
  } else if (first.role == Role::share) {
    series.numbers = dirichlet_numbers(prior, series.count, "shares");
  } else if (kind == Distribution::Kind::dirichlet && first.increasing) {
    series.numbers = dirichlet_numbers(prior, series.count + 1, "categories");
  } else if (kind == Distribution::Kind::constant) {
    throw Error("increasing cutpoints cannot share a constant");
  }
  if (!series.numbers.empty()) require_plain_prior(prior);
  for (Priors::Scalar& scalar : std::span(priors.scalars).subspan(series.first, series.count)) {
    scalar.has_joint_prior = !series.numbers.empty();
    if (!scalar.has_joint_prior) scalar.prior = ScalarPrior(prior);
  }
  priors.series.push_back(std::move(series));
}

// Effects that share an SD repeat its prior, and that of a latent value is 1.
inline void complete_sd_priors(const Design& design, Priors& priors) {
  for (std::size_t g = 0; g < priors.groups.size(); ++g) {
    const Grouping& grouping = design.groupings()[g];
    std::vector<ScalarPrior>& sds = priors.groups[g].sds;
    for (std::size_t e = 0; e < sds.size(); ++e) {
      if (grouping.effects[e].shares_sd) sds[e] = sds[e - 1];
      if (grouping.kind == Grouping::Kind::latent) sds[e] = ScalarPrior(prior(sd(), constant(1)), 0);
    }
  }
}

inline void assign_prior(const PriorSlot& slot, const Prior& prior, Priors& priors) {
  switch (slot.kind) {
    case PriorSlot::Kind::coefficient:
      priors.coefficients[slot.index] = ScalarPrior(prior, -infinity);
      break;
    case PriorSlot::Kind::sd:
      priors.groups[slot.grouping].sds[slot.index] = ScalarPrior(prior, 0);
      if (prior.distribution.kind() == Distribution::Kind::constant &&
          priors.groups[slot.grouping].is_centred(static_cast<Index>(slot.index))) {
        throw Error("a constant cannot apply at the means of the predictors; give the correlations lkj");
      }
      break;
    case PriorSlot::Kind::correlations:
      if (!prior.distribution.is_lkj()) {
        throw Error("correlations take lkj(eta); to fix them at zero, write || in the formula");
      }
      require_plain_prior(prior);
      priors.groups[slot.grouping].lkj[slot.index] = prior.distribution.parameters()[0];
      priors.groups[slot.grouping].correlations[slot.index] = prior;
      break;
    case PriorSlot::Kind::scalar:
      priors.scalars[scalar_of_slot(slot, priors)].prior =
          family_scalar_prior(prior, priors.parameters[slot.index].link);
      break;
    case PriorSlot::Kind::series:
      assign_series_prior(slot, prior, priors);
      break;
  }
}

inline std::vector<Priors::Centring> intercept_centrings(const Design& design) {
  const std::vector<DesignColumn>& columns = design.coefficients();
  std::vector<Priors::Centring> centrings;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const int predictor = columns[i].predictor;
    if (!columns[i].baseline || !design.predictors()[static_cast<std::size_t>(predictor)].centred) continue;
    Vector means = Vector::Zero(static_cast<Index>(columns.size()));
    std::size_t j = i + 1;
    for (; j < columns.size() && columns[j].predictor == predictor; ++j) {
      if (columns[j].kind == DesignColumn::Kind::plain) means[static_cast<Index>(j)] = columns[j].mean;
    }
    const auto is_plain = [](const DesignColumn& column) { return column.kind == DesignColumn::Kind::plain; };
    if (std::ranges::any_of(std::span(columns).first(j).subspan(i + 1), is_plain))
      centrings.push_back({static_cast<Index>(i), std::move(means)});
  }
  return centrings;
}

inline Distribution default_for(const PriorSlot& slot, const Design& design, const Priors& priors) {
  if (slot.kind == PriorSlot::Kind::sd)
    return default_sd_prior(priors.groups[slot.grouping].effects[slot.index], design, priors.parameters,
                            priors.coefficients);
  if (slot.kind != PriorSlot::Kind::correlations) return default_prior(slot, design, priors.parameters);
  const Grouping::Block block = design.groupings()[slot.grouping].blocks[slot.index];
  const auto is_within = [block](const Priors::Centring& centring) {
    return centring.intercept >= block.first && centring.intercept < block.first + block.size;
  };
  return std::ranges::any_of(priors.groups[slot.grouping].centrings, is_within) ? centred_lkj(1) : lkj(1);
}

inline bool selects_any(const PriorTarget& target, std::span<const PriorSlot> slots) {
  return std::ranges::any_of(slots, [&](const PriorSlot& slot) { return selects(target, slot); });
}

}  // namespace detail

LINDLEY_INLINE Priors resolve_priors(const Design& design, const Likelihood& likelihood,
                                     std::span<const Prior> stated) {
  const std::vector<detail::PriorSlot> slots = detail::prior_slots(design, likelihood);
  std::vector<PriorTarget> targets;
  for (const Prior& given : stated) {
    targets.push_back(detail::in_standard_form(given.target, design));
    if (detail::selects_any(targets.back(), slots)) continue;
    throw Error("prior " + to_text(given.distribution, 6) + " for " + to_text(given.target) + ": " +
                detail::why_nothing_is_selected(targets.back(), slots, design));
  }

  std::vector<detail::StatedSlot> stated_slots;
  for (const detail::PriorSlot& slot : slots) {
    const std::vector<std::size_t> found = detail::priors_selecting(slot, targets);
    if (!found.empty()) stated_slots.push_back({&slot, &stated[found.front()]});
  }
  Priors priors{.parameters = detail::model_parameters(design, likelihood),
                .coefficients = std::vector<ScalarPrior>(design.coefficients().size()),
                .centrings = detail::intercept_centrings(design),
                .groups = std::vector<Priors::Group>(design.groupings().size())};
  priors.scalars = detail::scalars_in(slots, priors.parameters);
  for (std::size_t g = 0; g < priors.groups.size(); ++g) {
    priors.groups[g].sds.resize(design.groupings()[g].effects.size());
    const std::size_t blocks = design.groupings()[g].blocks.size();
    priors.groups[g].lkj = std::vector<double>(blocks, 1);
    priors.groups[g].correlations = std::vector<Prior>(blocks);
    priors.groups[g].centre_far_slopes(design, g, stated_slots, priors.problems);
  }
  std::vector<bool> used(stated.size());
  for (const detail::PriorSlot& slot : slots) {
    const std::vector<std::size_t> candidates = detail::priors_selecting(slot, targets);
    Prior chosen{.is_default = true, .source = "default"};
    if (candidates.empty()) {
      chosen.distribution = detail::default_for(slot, design, priors);
    } else {
      chosen = stated[candidates.front()];
      used[candidates.front()] = true;
      if (chosen.source.empty()) chosen.source = to_text(chosen.target);
      for (const std::size_t general : candidates) detail::inherit_prior_bounds(chosen, stated[general]);
    }
    if (slot.kind == detail::PriorSlot::Kind::scalar) {
      const PriorOptions& usual = priors.parameters[slot.index].bounds;
      detail::inherit_prior_bounds(chosen, {.lb = usual.lb, .ub = usual.ub});
    }
    chosen.target = slot.targets.front();
    priors.chosen.push_back(chosen);
    try {
      detail::assign_prior(slot, chosen, priors);
    } catch (const Error& error) {
      throw Error("the prior of " + slot.name + ": " + error.what());
    }
  }
  detail::complete_sd_priors(design, priors);
  detail::ComponentPriors components{priors.parameters, priors.coefficients,
                                     std::vector<std::string>(priors.parameters.size())};
  for (const Priors::Scalar& scalar : priors.scalars) {
    if (!scalar.prior.is_default()) components.stated[scalar.parameter] = scalar.prior.text();
  }
  priors.ordered_intercepts = detail::intercepts_to_order(design, components);
  for (Priors::Group& group : priors.groups) group.centre_for_engine(group.sds);
  for (std::size_t i = 0; i < stated.size(); ++i) {
    if (!used[i]) priors.overridden.push_back(stated[i]);
  }
  return priors;
}

LINDLEY_INLINE Index Priors::scalar_for(detail::ModelParameter::Use use, Index owner) const {
  return static_cast<Index>(detail::first_in(scalars, [&](const Scalar& scalar) {
    return parameters[scalar.parameter].use == use && parameters[scalar.parameter].owner == owner;
  }));
}

LINDLEY_INLINE const Priors::Series* Priors::series_of(Index scalar) const {
  const auto found = std::ranges::find_if(
      series, [scalar](const Series& one) { return scalar >= one.first && scalar < one.first + one.count; });
  return found != series.end() ? &*found : nullptr;
}

LINDLEY_INLINE std::vector<Prior> explicit_priors(const Priors& priors) { return priors.chosen; }

LINDLEY_INLINE std::vector<Prior> matching_priors(const Design& design, const Likelihood& likelihood,
                                                  std::span<const Prior> stated) {
  const std::vector<detail::PriorSlot> slots = detail::prior_slots(design, likelihood);
  return detail::filtered(stated, [&](const Prior& given) {
    return detail::selects_any(detail::in_standard_form(given.target, design), slots);
  });
}

}  // namespace lindley
