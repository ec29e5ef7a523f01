#pragma once

#include "lindley/family/mixture.hpp"

#include <cmath>
#include <string>

#include "lindley/detail/family/mixture_likelihood.hpp"
#include "lindley/detail/family/uniform_likelihood.hpp"
#include "lindley/detail/lists/quantiles.hpp"
#include "lindley/family/response_terms.hpp"

namespace lindley {
namespace detail {

LINDLEY_INLINE Error lone_uniform() {
  return Error(
      "uniform has no parameters, and needs another family beside it, as in mixture(von_mises, uniform)");
}

// It becomes a family when `uniform_beside` knows what it stands beside.
LINDLEY_INLINE AnyFamily uniform_component(std::vector<double> bounds) {
  return {.spec = {.name = "uniform", .bounds = std::move(bounds)},
          .bind = [](std::span<const Observation>) -> SharedLikelihood { throw lone_uniform(); }};
}

inline bool is_uniform(const AnyFamily& component) {
  return component.spec.name == "uniform" && !component.is_custom;
}

// As in brms: sigma2, and b_mu2_Intercept[1].
inline std::string in_component(const std::string& name, std::size_t component) {
  const std::string number = std::to_string(component + 1);
  return name.starts_with("b_Intercept") ? "b_mu" + number + name.substr(1) : name + number;
}

inline std::vector<std::string> location_names(const AnyFamily& family) {
  if (!family.main_names.empty() || family.formula_names.empty()) return family.main_names;
  return {family.formula_names.front()};
}

// Links go into the name, where each component can have its own. The other fields are shared.
inline FamilySpec mixture_spec(const std::vector<AnyFamily>& components) {
  FamilySpec spec;
  std::vector<std::string> names;
  const auto share = [](auto& field, const auto& own, const std::string& name) {
    if (!own.empty() && !field.empty() && own != field)
      throw Error("a mixture's components must have the same " + name);
    if (!own.empty()) field = own;
  };
  for (const AnyFamily& component : components) {
    const FamilySpec& own = component.spec;
    names.push_back(own.link.empty() ? own.name : own.name + "(" + own.link + ")");
    share(spec.curve, own.curve, "curve");
    share(spec.bounds, own.bounds, "bounds");
    share(spec.constants, own.constants, "constants");
    share(spec.parameters, own.parameters, "parameters");
    share(spec.log_density, own.log_density, "log density");
    share(spec.probabilities, own.probabilities, "probabilities");
  }
  spec.name = "mixture(" + joined(names, ", ") + ")";
  return spec;
}

inline void refuse_unlike_components(const AnyFamily& a, const AnyFamily& b) {
  const auto require = [&](bool agree, const std::string& difference) {
    if (!agree)
      throw Error("the " + a.spec.name + " and " + b.spec.name + " families can't be mixed: " + difference);
  };
  require(a.has_categories() == b.has_categories(), "only one has categories");
  require(a.has_decisions() == b.has_decisions(), "only one has decisions");
  require(a.has_stimulus == b.has_stimulus, "only one has a stimulus");
  if (!a.measure || !b.measure) return;
  require(a.is_discrete() == b.is_discrete(),
          "one gives probabilities of whole numbers, and the other a density");
  require(a.measure->unit == b.measure->unit, "their densities have different units");
}

// What the components' responses and rows have between them.
inline void add_response_traits(const AnyFamily& own, AnyFamily& mixture) {
  if (mixture.response == AnyFamily::Response::number || own.response == AnyFamily::Response::count)
    mixture.response = own.response;
  mixture.support = {std::min(mixture.support.lower, own.support.lower),
                     std::max(mixture.support.upper, own.support.upper)};
  for (const Addition& addition : own.additions) {
    if (std::ranges::count(mixture.additions, addition.member, &Addition::member) == 0)
      mixture.additions.push_back(addition);
  }
  if (!mixture.measure) mixture.measure = own.measure;
  if (mixture.measure && own.measure) {
    append_new(mixture.measure->point_masses, own.measure->point_masses);
    std::ranges::sort(mixture.measure->point_masses);
  }
  if (!is_uniform(own) && mixture.categories.empty()) mixture.categories = own.categories;
  mixture.has_stimulus = mixture.has_stimulus || own.has_stimulus;
  mixture.is_custom = mixture.is_custom || own.is_custom;
  mixture.allows_missing_columns = mixture.allows_missing_columns || own.allows_missing_columns;
  // The columns of vreal() come after all those that are read by name.
  if (mixture.takes_columns && !own.row_columns.empty()) {
    throw Error(
        "in a mixture, a component that takes vreal() must come after those that read columns by name");
  }
  mixture.takes_columns = mixture.takes_columns || own.takes_columns;
  append_all(mixture.row_columns, own.row_columns);
}

inline void add_parameter_names(const std::vector<AnyFamily>& components, AnyFamily& mixture) {
  for (std::size_t k = 0; k < components.size(); ++k) {
    const AnyFamily& own = components[k];
    const auto numbered = [k](const std::vector<std::string>& names) {
      return mapped(names, [k](const std::string& name) { return in_component(name, k); });
    };
    append_all(mixture.formula_names, numbered(own.formula_names));
    append_all(mixture.category_specific_names, numbered(own.category_specific_names));
    if (!own.has_stimulus) append_all(mixture.main_names, numbered(location_names(own)));
    append_all(mixture.exchangeable, mapped(own.exchangeable, numbered));

    const auto is_alike = [&](const AnyFamily& other) { return other.spec == own.spec; };
    if (own.formula_names.empty() || std::any_of(components.data(), &own, is_alike)) continue;
    std::vector<std::string> alike;
    for (std::size_t j = k; j < components.size(); ++j) {
      if (is_alike(components[j])) alike.push_back(in_component(location_names(own).front(), j));
    }
    if (alike.size() > 1) mixture.exchangeable.push_back(std::move(alike));
  }
}

// The last component whose weight has no formula, if any has one.
inline std::optional<std::size_t> reference_component(std::size_t size, const FamilyUse& use) {
  std::vector<std::size_t> plain;
  for (std::size_t k = 0; k < size; ++k) {
    if (!has_item(use.modelled, in_component("theta", k))) plain.push_back(k);
  }
  if (plain.size() == size) return std::nullopt;
  if (plain.empty()) {
    throw Error("every weight of the mixture has a formula, but they sum to one; remove that of " +
                in_component("theta", size - 1));
  }
  return plain.back();
}

inline FamilyParameter mixture_weight(std::size_t component, std::size_t size, bool is_predicted,
                                      int series) {
  const std::string name = in_component("theta", component);
  if (is_predicted)
    return predicted_parameter(name, size == 2 ? Link::logit : Link::identity,
                               probability_scale(Link::logit));
  return {.name = name,
          .link = Link::log,
          .role = FamilyParameter::Role::share,
          .centre = -std::log(static_cast<double>(size)),
          .default_prior = "dirichlet(" + joined(std::vector<std::string>(size, "1"), ", ") + ")",
          .series = series};
}

// A shift need not lie below the responses that another component gives. It starts below all of them, unless
// a component without a shift can take the fastest.
inline void free_shift(FamilyParameter& shift, std::span<const Observation> rows, bool others_take_fastest) {
  std::vector<double> times =
      filtered(responses_of(rows), [](double time) { return time > 0 && time < infinity; });
  shift.limit = infinity;
  if (times.empty()) return;
  const auto quantiles = quantiles_of(times, {0.1, 0.5});
  if (others_take_fastest) shift.centre = to_link_scale(shift.link, quantiles[0] / 2);
  shift.default_prior = "uniform(0, " + exact_text(quantiles[1]) + ")";
}

inline SharedLikelihood bind_mixture(const AnyFamily& mixture, const std::vector<AnyFamily>& families,
                                     std::optional<std::size_t> reference,
                                     std::span<const Observation> rows) {
  std::vector<MixtureComponent> components;
  std::size_t first_column = 0;
  for (const AnyFamily& family : families) {
    std::vector<Observation> own(rows.begin(), rows.end());
    for (Observation& row : own)
      row.columns = row.columns.subspan(std::min(first_column, row.columns.size()));
    components.push_back({family.bind(own), first_column});
    first_column += family.row_columns.size();
  }
  const auto is_limited = [](const FamilyParameter& parameter) { return parameter.limit < infinity; };
  const bool has_unlimited = std::ranges::any_of(components, [&](const MixtureComponent& component) {
    return std::ranges::none_of(component.likelihood->parameters(), is_limited);
  });

  std::vector<FamilyParameter> parameters;
  const auto located =
      static_cast<double>(std::ssize(families) - std::ranges::count_if(families, is_uniform));
  double rank = 0.5;
  int next_series = 0;
  for (std::size_t k = 0; k < components.size(); ++k) {
    std::vector<FamilyParameter> own = components[k].likelihood->parameters();
    if (own.empty()) continue;
    // Components that start alike stay alike for a long time.
    own[0].centre += own[0].spread * normal_quantile(rank++ / located);
    const int first_series = next_series;
    for (FamilyParameter& parameter : own) {
      parameter.name = in_component(parameter.name, k);
      parameter.series += first_series;
      next_series = std::max(next_series, parameter.series + 1);
      if (is_limited(parameter)) free_shift(parameter, rows, has_unlimited);
    }
    append_all(parameters, own);
  }
  for (std::size_t k = 0; k < components.size(); ++k) {
    if (k == reference) continue;
    components[k].theta = static_cast<int>(parameters.size());
    parameters.push_back(mixture_weight(k, components.size(), reference.has_value(), next_series));
  }
  return std::make_shared<const MixtureLikelihood>(mixture, components, std::move(parameters), rows);
}

// As in brms, each component has the standard errors, and is truncated and censored, by itself.
inline FamilyUse use_of_component(const FamilyUse& use, std::size_t component) {
  FamilyUse own = use;
  own.weighted = false;
  own.modelled.clear();
  const std::string number = in_component("", component);
  for (const std::string& name : use.modelled) {
    if (name.ends_with(number)) own.modelled.push_back(name.substr(0, name.size() - number.size()));
  }
  return own;
}

// Without a use, the components stay as they were stated.
inline std::vector<AnyFamily> components_for(const std::vector<AnyFamily>& stated,
                                             const std::optional<FamilyUse>& use) {
  const auto first = std::ranges::find_if_not(stated, is_uniform);
  if (first == stated.end()) throw lone_uniform();
  std::vector<AnyFamily> components = stated;
  for (std::size_t k = 0; k < stated.size(); ++k) {
    if (is_uniform(stated[k])) {
      FamilyUse plain = use_of_component(use.value_or(FamilyUse{}), first - stated.begin());
      plain.censored = plain.truncated = plain.has_standard_errors = false;
      components[k] = uniform_beside(use ? family_for(*first, plain) : *first, stated[k].spec.bounds, plain);
    } else {
      refuse_unlike_components(*first, stated[k]);
    }
    if (use) components[k] = family_for(components[k], use_of_component(*use, k));
  }
  return components;
}

inline AnyFamily mixture_for(const std::vector<AnyFamily>& stated, const std::vector<AnyFamily>& components,
                             const FamilyUse& use) {
  AnyFamily mixture{.spec = mixture_spec(stated),
                    .support = {infinity, -infinity},
                    .measure = std::nullopt,
                    .applies_response_terms = true};
  for (const AnyFamily& component : components) add_response_traits(component, mixture);
  add_parameter_names(components, mixture);
  const std::optional<std::size_t> reference = reference_component(components.size(), use);
  for (std::size_t k = 0; k < components.size(); ++k) {
    const std::string name = in_component("theta", k);
    if (has_item(mixture.formula_names, name))
      throw Error("a mixture's weights are called theta, so its components can't have that parameter");
    if (k != reference) mixture.formula_names.push_back(name);
  }
  mixture.bind = [traits = mixture, components, reference](std::span<const Observation> rows) {
    return bind_mixture(traits, components, reference, rows);
  };
  mixture.adapt = [stated](const FamilyUse& other) {
    return mixture_for(stated, components_for(stated, other), other);
  };
  return use.weighted ? with_weights(std::move(mixture)) : mixture;
}

}  // namespace detail

LINDLEY_INLINE AnyFamily mixture_of(const std::vector<AnyFamily>& components) {
  if (components.size() < 2) throw Error("a mixture needs at least two components");
  return detail::mixture_for(components, detail::components_for(components, std::nullopt), {});
}

}  // namespace lindley
