#pragma once

#include "lindley/model/variables.hpp"

#include <utility>

#include "lindley/detail/text/positions.hpp"

namespace lindley::detail {

// A centred intercept moves with the other coefficients, unless they are fixed too.
inline bool is_constant_coefficient(const Design& design, const Priors& priors, Index coefficient) {
  for (const auto [effect, first, steps] : design.monotonic_effects()) {
    if (coefficient >= first && coefficient < first + steps)
      return steps == 1 || priors.coefficients[effect].constant() == 0.0;
  }
  for (const Priors::Centring& centring : priors.centrings) {
    if (centring.intercept != coefficient) continue;
    for (Index other = 0; other < centring.means.size(); ++other) {
      if (centring.means[other] != 0 && !priors.coefficients[other].constant()) return false;
    }
  }
  return priors.coefficients[coefficient].constant().has_value();
}

LINDLEY_INLINE Variables name_variables(const Design& design, const Priors& priors) {
  Variables variables{.groups = std::vector<Variables::Group>(design.groupings().size())};
  const auto add = [&](std::string name, bool constant) {
    if (constant) variables.constants.push_back(name);
    variables.names.push_back(std::move(name));
  };
  const std::vector<Grouping>& groupings = design.groupings();

  for (Index c = 0; c < std::ssize(design.coefficients()); ++c) {
    if (design.coefficients()[c].kind == DesignColumn::Kind::derived) variables.hidden.push_back(c);
    add(design.coefficient_name(c), is_constant_coefficient(design, priors, c));
  }
  for (Index g = 0; g < std::ssize(groupings); ++g) {
    variables.groups[g].sds = std::ssize(variables.names);
    for (Index e = 0; e < std::ssize(groupings[g].effects); ++e) {
      if (groupings[g].kind == Grouping::Kind::latent)
        variables.hidden.push_back(std::ssize(variables.names));
      if (!groupings[g].effects[e].shares_sd)
        add(design.sd_name(g, e), priors.groups[g].sds[e].constant().has_value());
      variables.groups[g].sd_of_effect.push_back(std::ssize(variables.names) - 1);
    }
  }
  for (Index g = 0; g < std::ssize(groupings); ++g) {
    variables.groups[g].correlations = std::ssize(variables.names);
    for (const auto [first, size] : groupings[g].blocks) {
      for (Index row = first + 1; row < first + size; ++row) {
        for (Index column = first; column < row; ++column) add(design.cor_name(g, column, row), false);
      }
    }
  }
  variables.scalars = std::ssize(variables.names);
  for (Index s = 0; s < std::ssize(priors.scalars); ++s) {
    const bool is_only_share =
        priors.parameter_of(s).role == FamilyParameter::Role::share && priors.series_of(s)->count == 1;
    add(priors.parameter_of(s).variable, is_only_share || priors.scalars[s].prior.constant());
  }
  variables.population = std::ssize(variables.names);
  for (Index g = 0; g < std::ssize(groupings); ++g) {
    Variables::Group& group = variables.groups[g];
    group.effects = std::ssize(variables.names);
    group.levels = std::ssize(groupings[g].levels);
    group.size = std::ssize(groupings[g].effects);
    for (Index e = 0; e < group.size; ++e) {
      const bool zero = priors.groups[g].sds[e].constant() == 0.0;
      for (Index level = 0; level < group.levels; ++level) add(design.effect_name(g, level, e), zero);
    }
  }
  for (std::size_t v = 0; v < design.latents().size(); ++v) {
    const LatentVariable& latent = design.latents()[v];
    const std::vector<std::string>& rows = groupings[latent.grouping].levels;
    std::vector<bool> is_known(rows.size(), true);
    for (const LatentValue& value : design.latent_values(v)) is_known[value.level] = value.scale == 0;
    variables.latents.push_back(std::ssize(variables.names));
    for (std::size_t level = 0; level < rows.size(); ++level)
      add((latent.has_own_prior ? "Xme_" : "Ymi_") + latent.name + "[" + rows[level] + "]", is_known[level]);
  }
  return variables;
}

LINDLEY_INLINE Index position_of_variable(const Variables& variables, const std::string& name) {
  const std::vector<std::string>& names = variables.names;
  return position_of(!has_name(names, name) && has_name(names, "b_" + name) ? "b_" + name : name, names,
                     "variable");
}

}  // namespace lindley::detail
