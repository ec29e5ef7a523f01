// Finds the components of a mixture that could swap places, because their formulas and priors are the same.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lindley/detail/lists/lists.hpp"
#include "lindley/detail/prior/model_parameters.hpp"
#include "lindley/prior/scalar_prior.hpp"

namespace lindley::detail {

struct ComponentPriors {
  std::span<const ModelParameter> parameters;
  std::span<const ScalarPrior> coefficients;
  std::vector<std::string> stated;  // for each parameter, the text of a prior that its user gave it
};

// A component's parameters end in its number. Each gives its priors and columns, under the rest of its name.
inline std::map<std::string, std::string> component_description(const ModelParameter& member,
                                                                const Design& design,
                                                                const ComponentPriors& priors) {
  const auto stem = [](const std::string& name) { return name.find_last_not_of("0123456789") + 1; };
  std::map<std::string, std::string> description;
  for (int p = 0; p < std::ssize(priors.parameters); ++p) {
    const ModelParameter& parameter = priors.parameters[p];
    if (parameter.response != member.response || parameter.is_in_series() ||
        parameter.name.substr(stem(parameter.name)) != member.name.substr(stem(member.name)))
      continue;
    std::string& text = description[parameter.name.substr(0, stem(parameter.name))];
    text += priors.stated[p];
    for (std::size_t c = 0; c < design.coefficients().size(); ++c) {
      const DesignColumn& column = design.coefficients()[c];
      if (column.predictor == parameter.predictor) text += column.name + priors.coefficients[c].text();
    }
    for (const DesignColumn& column : design.columns()) {
      if (column.predictor == parameter.predictor) text += column.name;
    }
    if (parameter.predictor >= 0 && design.rows().offsets[parameter.predictor].size() > 0)
      text += parameter.name;
  }
  return description;
}

inline std::vector<std::vector<Index>> intercepts_to_order(const Design& design,
                                                           const ComponentPriors& priors) {
  std::vector<std::vector<Index>> orders;
  for (std::size_t p = 0; p < priors.parameters.size(); ++p) {
    const std::vector<std::size_t>& set = priors.parameters[p].exchangeable_with;
    if (set.size() < 2 || set.front() != p) continue;
    const auto first = component_description(priors.parameters[p], design, priors);
    std::vector<Index> intercepts;
    for (const std::size_t member : set) {
      const auto own = component_description(priors.parameters[member], design, priors);
      // One component has no formula for its weight.
      const bool is_alike = std::ranges::all_of(own, [&](const auto& entry) {
        return !first.contains(entry.first) || first.at(entry.first) == entry.second;
      });
      const auto found = std::ranges::find(design.coefficients(), priors.parameters[member].predictor,
                                           &DesignColumn::predictor);
      const Index c = found - design.coefficients().begin();
      if (!is_alike || found == design.coefficients().end() || !found->baseline) continue;
      const ScalarPrior& prior = priors.coefficients[c];
      if (!prior.constant() && prior.lower() == -infinity && prior.upper() == infinity)
        intercepts.push_back(c);
    }
    if (intercepts.size() > 1) orders.push_back(std::move(intercepts));
  }
  return orders;
}

}  // namespace lindley::detail
