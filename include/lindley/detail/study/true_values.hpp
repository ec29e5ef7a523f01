// Makes a whole draw of some true values, and refuses those that are impossible.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "lindley/detail/engine/population/effect_centring.hpp"
#include "lindley/detail/linalg/cholesky.hpp"
#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/text/positions.hpp"
#include "lindley/detail/text/text.hpp"
#include "lindley/model/model.hpp"

namespace lindley::detail {

using TrueValues = std::map<Index, double>;  // by the variable's position

// The positions of each series of shares.
inline std::vector<std::vector<Index>> share_positions(const AnyModel& model) {
  std::vector<std::vector<Index>> all;
  for (const Priors::Series& series : model.priors().series) {
    if (model.priors().parameter_of(series.first).role != FamilyParameter::Role::share) continue;
    all.push_back(mapped(all_positions(series.count),
                         [&](Index k) { return model.variables().scalars + series.first + k; }));
  }
  return all;
}

// Correlations are zero unless given, and one share of each series may be what the others leave.
inline void require_all_true_values(const AnyModel& model, const TrueValues& values) {
  const Variables& variables = model.variables();
  const Index correlations = variables.groups.empty() ? variables.scalars : variables.groups[0].correlations;
  std::vector<Index> implied = variables.hidden;
  for (const std::vector<Index>& shares : share_positions(model)) {
    const auto open = filtered(shares, [&](Index v) { return !values.contains(v); });
    if (!open.empty()) implied.push_back(open.back());
  }
  const std::vector<Index> lacking = positions_where(variables.population, [&](Index v) {
    const bool is_correlation =
        v < variables.scalars
            ? v >= correlations
            : model.priors().parameter_of(v - variables.scalars).role == FamilyParameter::Role::correlation;
    return !values.contains(v) && !is_correlation && !has_item(implied, v);
  });
  if (!lacking.empty())
    throw Error("the truth lacks a value for " + joined(values_at_rows(variables.names, lacking), ", "));
}

// Otherwise each component would be compared with the estimates of another.
inline void require_ordered_components(const AnyModel& model, const Vector& draw) {
  const auto at_means = [&](Index intercept) {
    double value = draw[intercept];
    for (const Priors::Centring& centring : model.priors().centrings) {
      if (centring.intercept == intercept) value += centring.means.dot(draw.head(centring.means.size()));
    }
    return value;
  };
  for (const std::vector<Index>& intercepts : model.priors().ordered_intercepts) {
    if (std::ranges::is_sorted(mapped(intercepts, at_means))) continue;
    throw Error("a fit keeps " + joined(values_at_rows(model.variables().names, intercepts), ", ") +
                " in increasing order; number the true components that way");
  }
}

inline void require_possible_scalars(const AnyModel& model, const Vector& draw) {
  const Priors& priors = model.priors();
  for (Index s = 0; s < std::ssize(priors.scalars); ++s) {
    const ModelParameter& parameter = priors.parameter_of(s);
    const Index v = model.variables().scalars + s;
    const bool is_correlation = parameter.role == FamilyParameter::Role::correlation;
    if (std::isnan(to_link_scale(parameter.link, draw[v])) || (is_correlation && std::abs(draw[v]) >= 1))
      throw Error("the true " + parameter.variable + " cannot be " + rounded_text(draw[v]));
    if (priors.scalars[s].is_cutpoint && parameter.increasing && priors.series_of(s)->first < s &&
        draw[v] < draw[v - 1])
      throw Error("the true " + parameter.variable + " is below the cutpoint before it");
  }
}

// Those that aren't given divide the rest, in the proportions that they had.
inline void complete_shares(const AnyModel& model, const TrueValues& values, Vector& draw) {
  for (const std::vector<Index>& shares : share_positions(model)) {
    const auto open = filtered(shares, [&](Index v) { return !values.contains(v); });
    double given = 0, others = 0;
    for (const Index v : shares) (values.contains(v) ? given : others) += draw[v];
    if (given > 1 + 1e-6 || (open.empty() && given < 1 - 1e-6)) {
      throw Error("the true " + joined(values_at_rows(model.variables().names, shares), ", ") +
                  " must sum to 1, but those given sum to " + rounded_text(given));
    }
    for (const Index v : open)
      draw[v] =
          std::max(1 - given, 0.0) * (others > 0 ? draw[v] / others : 1 / static_cast<double>(open.size()));
  }
}

// The intercepts beside a covariate such as a year cancel its slopes. Unless they are given too, they stay as
// they were at its mean.
inline void override_values(const AnyModel& model, const TrueValues& values, Vector& draw) {
  const auto is_given = [&](Index first, Index end) {
    return values.lower_bound(first) != values.lower_bound(end);
  };
  const Priors& priors = model.priors();
  for (const auto& [intercept, means] : priors.centrings) {
    for (const auto& [c, value] : values) {
      if (c >= means.size() || values.contains(intercept)) break;
      if (std::abs(means[c]) > far_from_zero * model.design().coefficients()[c].spread)
        draw[intercept] -= means[c] * (value - draw[c]);
    }
  }
  bool moves = true;
  for (std::size_t g = 0; g < priors.groups.size(); ++g) {
    const Variables::Group& group = model.variables().groups[g];
    const Index end = g + 1 < priors.groups.size() ? model.variables().groups[g + 1].correlations
                                                   : model.variables().scalars;
    for (const Priors::Centring& centring : priors.groups[g].centrings)
      moves = moves && !values.contains(group.sd(centring.intercept)) && !is_given(group.correlations, end);
  }
  const std::span numbers(draw.data(), draw.size());
  if (moves) shift_covariances(model, numbers, -1, Centred::for_priors);
  for (const auto& [position, value] : values) draw[position] = value;
  if (moves) shift_covariances(model, numbers, 1, Centred::for_priors);
  complete_shares(model, values, draw);
}

// The steps of mo(), and the SD of each latent variable's effects.
inline void fill_hidden_variables(const AnyModel& model, Vector& draw) {
  const Design& design = model.design();
  for (Index m = 0; m < std::ssize(design.monotonic_effects()); ++m) {
    const auto [effect, first, steps] = design.monotonic_effects()[m];
    const Index shares = model.variables().scalars + model.priors().scalar_for(ModelParameter::Use::steps, m);
    for (Index i = 0; i < steps; ++i) draw[first + i] = draw[effect] * (steps * draw[shares + i] - 1);
  }
  for (const LatentVariable& latent : design.latents())
    draw[model.variables().groups[latent.grouping].sds] = 1;
}

inline void draw_group_effects(const AnyModel& model, Index grouping, Rng& rng, Vector& draw) {
  const Variables::Group& group = model.variables().groups[grouping];
  const Grouping& design = model.design().groupings()[grouping];
  // Under a t distribution, all of a level's effects are widened alike.
  Vector widths = Vector::Ones(group.levels);
  if (design.is_student) {
    const double half =
        draw[model.variables().scalars + model.priors().scalar_for(ModelParameter::Use::degrees, grouping)] /
        2;
    for (double& width : widths) width = std::sqrt(half / rng.gamma(half));
  }
  Index correlation = group.correlations;
  for (const auto [first, size] : design.blocks) {
    Matrix root = Matrix::Identity(size, size);
    for (Index row = 0; row < size; ++row) {
      const Index sd = group.sd(first + row);
      if (draw[sd] < 0) throw Error("the true " + model.variables().names[sd] + " cannot be negative");
      for (Index column = 0; column < row; ++column) root(row, column) = draw[correlation++];
      root(row, row) += 1e-12;  // admits a correlation of exactly 1
    }
    if (!cholesky_in_place(root))
      throw Error("the true correlations of " + design.name + " are not possible together");
    Vector noise(size);
    for (Index level = 0; level < group.levels; ++level) {
      for (Index e = 0; e < size; ++e) {
        noise[e] = widths[level] * rng.normal();
        double total = 0;
        for (Index k = 0; k <= e; ++k) total += root(e, k) * noise[k];
        draw[group.effect(level, first + e)] = draw[group.sd(first + e)] * total;
      }
    }
  }
}

}  // namespace lindley::detail
