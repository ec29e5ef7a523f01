#pragma once

#include "lindley/plot/priors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/plot/draws_marks.hpp"
#include "lindley/detail/plot/model_units.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE Mark prior_density_mark(const ScalarPrior& prior, Interval range, std::string series) {
  constexpr int points = 200;
  const Interval shown{std::max(range.lower, prior.lower()), std::min(range.upper, prior.upper())};
  Mark line{.name = "density", .series = std::move(series)};
  // Midpoints, since a density may be infinite at a bound.
  for (int i = 0; i < points; ++i) {
    const double x = shown.lower + shown.width() * (i + 0.5) / points;
    line.data.push_back({.x = x, .y = std::exp(prior.at(x).log_density)});
  }
  return line;
}

LINDLEY_INLINE Interval prior_range(const ScalarPrior& prior) {
  const Interval quartiles{prior.quantile(0.25), prior.quantile(0.75)};
  const double reach = 4 * quartiles.width();
  return {quartiles.lower - reach < prior.lower() ? prior.lower()
                                                  : std::max(prior.quantile(0.001), quartiles.lower - reach),
          quartiles.upper + reach > prior.upper() ? prior.upper()
                                                  : std::min(prior.quantile(0.999), quartiles.upper + reach)};
}

LINDLEY_INLINE bool is_centred_intercept(const AnyModel& model, Index coefficient) {
  const auto& centrings = model.priors().centrings;
  return std::ranges::any_of(centrings, [&](const Priors::Centring& centring) {
    return centring.intercept == coefficient && !centring.means.isZero(0);
  });
}

// Each correlation of a matrix under LKJ has a beta distribution, stretched over (-1, 1).
inline Mark correlation_prior_mark(double eta, int size) {
  const double shape = eta - 1 + size / 2.0;
  Mark line = prior_density_mark(ScalarPrior(prior(cor(), beta(shape, shape))), {0, 1});
  for (Datum& datum : line.data) datum = {.x = 2 * datum.x - 1, .y = datum.y / 2};
  return line;
}

struct PriorFacets {
  const AnyModel& model;
  std::vector<Facet> facets{};
  std::vector<std::vector<std::string>> names{};  // of each facet's parameters
  std::vector<std::string> undrawn{};

  void add(const std::string& name, const Axis& axis, const Mark& line) {
    for (std::size_t f = 0; f < facets.size(); ++f) {
      const Facet& facet = facets[f];
      const Datum& first = facet.marks[1].data[0];
      if (facet.x.title != axis.title || facet.x.unit != axis.unit || first.x != line.data[0].x ||
          first.y != line.data[0].y)
        continue;
      if (names[f].back() != name) names[f].push_back(name);
      return;
    }
    names.push_back({name});
    facets.push_back({.x = axis,
                      .y = density_axis(),
                      .marks = {shading_under(line, {-infinity, infinity}, "area"), line}});
  }

  void add(Index variable, const ScalarPrior& prior, bool centred = false) {
    if (has_item(model.variables().hidden, variable)) return;
    std::string name = model.variables().names[variable];
    if (!prior.proper() || prior.constant()) return undrawn.push_back(name + " is " + prior.text());
    if (centred) name += " at the predictors' means";
    add(name, {.title = prior.text(), .unit = variable_unit(model, variable)},
        prior_density_mark(prior, prior_range(prior)));
  }
};

}  // namespace detail

LINDLEY_INLINE Figure plot_priors(const AnyModel& model) {
  const Priors& priors = model.priors();
  detail::PriorFacets all{model};
  for (Index c = 0; c < std::ssize(priors.coefficients); ++c)
    all.add(c, priors.coefficients[c], detail::is_centred_intercept(model, c));
  for (std::size_t g = 0; g < priors.groups.size(); ++g) {
    const Priors::Group& group = priors.groups[g];
    const Grouping& grouping = model.design().groupings()[g];
    for (Index e = 0; e < std::ssize(group.sds); ++e) {
      if (!grouping.effects[e].shares_sd)
        all.add(model.variables().groups[g].sd(e), group.sds[e], group.is_centred(e));
    }
    for (std::size_t b = 0; b < grouping.blocks.size(); ++b) {
      const int size = grouping.blocks[b].size;
      if (size == 1) continue;
      all.add("cor_" + grouping.name,
              {.title =
                   to_text(group.correlations[b].distribution, 4) + " of " + detail::counted(size, "effect")},
              detail::correlation_prior_mark(group.lkj[b], size));
    }
  }
  for (Index s = 0; s < std::ssize(priors.scalars); ++s) {
    if (priors.scalars[s].has_joint_prior) continue;
    all.add(model.variables().scalars + s, priors.scalars[s].prior);
  }
  for (const Priors::Series& series : priors.series) {
    if (!priors.scalars[series.first].has_joint_prior) continue;
    const auto first = model.variables().names.begin() + model.variables().scalars + series.first;
    const std::string text = priors.scalars[series.first].is_cutpoint
                                 ? "the cutpoints have a Dirichlet prior"
                                 : to_text(series.stated.distribution, 4) + " for " +
                                       detail::in_a_series({first, first + series.count});
    detail::append_new(all.undrawn, std::array{text});
  }
  if (all.facets.empty()) throw Error("no prior has a density to draw: " + detail::joined(all.undrawn, "; "));
  // The table of priors names them all.
  for (std::size_t f = 0; f < all.facets.size(); ++f) {
    const std::vector<std::string>& names = all.names[f];
    all.facets[f].title =
        names.size() <= 3 ? detail::joined(names, ", ") : detail::counted(std::ssize(names), "parameter");
  }
  return {.title = "Priors",
          .caption = "The prior density of each parameter; a prior on a variance is drawn for the SD." +
                     (all.undrawn.empty() ? "" : " Not drawn: " + detail::joined(all.undrawn, "; ") + "."),
          .facets = std::move(all.facets)};
}

}  // namespace lindley
