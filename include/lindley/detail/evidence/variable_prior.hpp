// The prior behind each of a model's variables.
#pragma once

#include <optional>

#include "lindley/model/model.hpp"

namespace lindley::detail {

struct VariablePrior {
  // A correlation's place in its matrix.
  struct Correlation {
    Index grouping = 0;  // -1 for residuals
    Index size = 0;      // of the matrix
    Index first = 0;     // the variable that is the matrix's first correlation
    Index row = 0;
    Index column = 0;
  };

  Prior stated{};                    // for a group effect that of its SD, and for a correlation of its matrix
  const ScalarPrior* own = nullptr;  // if the variable has one to itself; it lasts as long as the model
  std::optional<Correlation> correlation{};
};

inline std::optional<VariablePrior> correlation_prior(const AnyModel& model, Index grouping, Index variable) {
  const std::vector<Grouping::Block>& blocks = model.design().groupings()[grouping].blocks;
  Index next = model.variables().groups[grouping].correlations;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const Index first = next;
    for (Index row = 1; row < blocks[b].size; next += row++) {
      if (variable < next || variable >= next + row) continue;
      return VariablePrior{.stated = model.priors().groups[grouping].correlations[b],
                           .correlation = {{grouping, blocks[b].size, first, row, variable - next}}};
    }
  }
  return std::nullopt;
}

inline VariablePrior series_prior(const AnyModel& model, const Priors::Series& series, Index variable) {
  if (model.priors().parameter_of(series.first).role != FamilyParameter::Role::correlation)
    return {series.stated};
  const Index first = model.variables().scalars + series.first;
  Index row = 1, column = variable - first;
  while (column >= row) column -= row++;
  return {.stated = series.stated, .correlation = {{-1, std::ssize(model.responses()), first, row, column}}};
}

// The true value of a latent covariate has none.
inline VariablePrior variable_prior(const AnyModel& model, Index variable) {
  const Variables& variables = model.variables();
  const Priors& priors = model.priors();
  const auto own = [](const ScalarPrior& prior) { return VariablePrior{prior.stated(), &prior}; };
  for (const auto [effect, first, steps] : model.design().monotonic_effects()) {
    if (variable >= first && variable < first + steps) return {priors.coefficients[effect].stated()};
  }
  if (variable < std::ssize(priors.coefficients)) return own(priors.coefficients[variable]);
  if (variable >= variables.scalars && variable < variables.population) {
    const Priors::Scalar& scalar = priors.scalars[variable - variables.scalars];
    const Priors::Series* series = priors.series_of(variable - variables.scalars);
    return series != nullptr ? series_prior(model, *series, variable) : own(scalar.prior);
  }
  for (Index g = 0; g < std::ssize(priors.groups); ++g) {
    const Variables::Group& group = variables.groups[g];
    for (Index e = 0; e < std::ssize(priors.groups[g].sds); ++e) {
      if (variable == group.sd(e)) return own(priors.groups[g].sds[e]);
      if (variable >= group.effect(0, e) && variable < group.effect(0, e + 1))
        return {priors.groups[g].sds[e].stated()};
    }
    if (const auto found = correlation_prior(model, g, variable)) return *found;
  }
  return {};
}

}  // namespace lindley::detail
