#pragma once

#include "lindley/family/catalogue.hpp"

#include <string_view>

#include "lindley/detail/family/family_name.hpp"
#include "lindley/detail/lists/lists.hpp"

namespace lindley {
namespace detail {

struct CatalogueEntry {
  std::string_view name;
  std::string_view alias;
  AnyFamily (*make)(const FamilySpec&);
};

// F reads its options with `from`, and has a member `link` unless its first parameter takes only one.
template <class F>
AnyFamily catalogued(const FamilySpec& spec) {
  F family = [&] {
    if constexpr (requires { F::from(spec); }) {
      return F::from(spec);
    } else {
      return F{};
    }
  }();
  if constexpr (requires { family.link; }) {
    if (!spec.link.empty()) family.link = link_from(spec.link);
  } else if constexpr (KernelFamily<F>) {
    if (!spec.link.empty()) allowed_link(spec.name, link_from(spec.link), {family.parameters({})[0].link});
  }
  if constexpr (KernelFamily<F>) {
    return erase_kernel(family, family.traits());
  } else {
    return family.erase();
  }
}

inline std::vector<CatalogueEntry> family_catalogue() {
  return {
      {"normal", "gaussian", catalogued<Normal>},
      {"lognormal", "log_normal", catalogued<LogNormal>},
      {"student", "student_t", catalogued<StudentT>},
      {"shifted_lognormal", "shifted_log_normal", catalogued<ShiftedLogNormal>},
      {"exgaussian", "ex_gaussian", catalogued<ExGaussian>},
      {"gamma", "Gamma", catalogued<Gamma>},
      {"weibull", "weibull", catalogued<Weibull>},
      {"exponential", "exponential", catalogued<Exponential>},
      {"inverse_gaussian", "inverse.gaussian", catalogued<InverseGaussian>},
      {"shifted_inverse_gaussian", "shifted_wald", catalogued<ShiftedInverseGaussian>},
      {"skew_normal", "skew_normal", catalogued<SkewNormal>},
      {"beta", "Beta", catalogued<Beta>},
      {"beta_binomial", "beta_binomial", catalogued<BetaBinomial>},
      {"geometric", "geometric", catalogued<Geometric>},
      {"von_mises", "von_mises", catalogued<VonMises>},
      {"swap_mixture", "swap_mixture", catalogued<SwapMixture>},
      {"wiener", "wiener", catalogued<Wiener>},
      {"lognormal_race", "lognormal_race", catalogued<LogNormalRace>},
      {"racing_diffusion", "racing_diffusion", catalogued<RacingDiffusion>},
      {"lba", "linear_ballistic", catalogued<LinearBallistic>},
      {"bernoulli", "bernoulli", catalogued<Bernoulli>},
      {"binomial", "binomial", catalogued<Binomial>},
      {"poisson", "poisson", catalogued<Poisson>},
      {"negbinomial", "negative_binomial", catalogued<NegativeBinomial>},
      {"ordered_beta", "ordbeta", catalogued<OrderedBeta>},
      {"cumulative", "ordinal", catalogued<Cumulative>},
      {"acat", "adjacent_category", catalogued<AdjacentCategory>},
      {"sratio", "stopping_ratio", catalogued<StoppingRatio>},
      {"cratio", "continuation_ratio", catalogued<ContinuationRatio>},
      {"categorical", "multinomial", catalogued<Categorical>},
      {"meta_d", "metad", catalogued<MetaD>},
      {"psychometric", "psychometric", catalogued<PsychometricFunction>},
      {"custom", "custom", typed_family},
  };
}

// A family's own spec holds all that it used.
inline void refuse_unused_family_fields(const FamilySpec& given, const FamilySpec& used) {
  const auto refuse = [&](const std::string& field) {
    throw Error("the " + used.name + " family takes no " + in_quotes(field) + "; remove it");
  };
  if (given.curve != used.curve) refuse("curve");
  if (given.bounds != used.bounds) refuse("bounds");
  for (const auto& constant : given.constants) {
    if (!used.constants.contains(constant.first)) refuse(constant.first);
  }
}

inline std::optional<CatalogueEntry> catalogue_entry(const std::string& name) {
  for (const CatalogueEntry& entry : family_catalogue()) {
    if (name == entry.name || plain_spelling(name) == plain_spelling(entry.alias) ||
        plain_spelling(name) == entry.name)
      return entry;
  }
  return std::nullopt;
}

inline Error unknown_family(const std::string& name) {
  if (is_unsupported_brms_family(name)) {
    return Error("the " + in_quotes(name) + " family of brms is not supported; the families are " +
                 joined(family_names(), ", ") + ", and their mixtures");
  }
  return Error("no family " + in_quotes(name) + suggestion(name, family_names()));
}

// Each part takes the fields that it knows, and leaves the others.
inline AnyFamily assemble_family(FamilySpec spec) {
  const std::string given = spec.name;
  const FamilyName name = parse_family_name(given);
  spec.name = name.base;
  if (!name.link.empty()) {
    if (!spec.link.empty() && spec.link != name.link)
      throw Error("the family " + in_quotes(given) + " has two links");
    spec.link = name.link;
  }
  if (name.is_mixture()) {
    return mixture_of(mapped(name.components, [&](const std::string& component) {
      if (plain_spelling(component) == "uniform") return uniform_component(spec.bounds);
      FamilySpec part = spec;
      part.name = component;
      return assemble_family(part);
    }));
  }
  if (const auto entry = catalogue_entry(spec.name)) return entry->make(spec);
  if (const auto inflated = split_inflated_name(spec.name); inflated && is_shipped_family(given)) {
    spec.name = inflated->second;
    return inflate(assemble_family(spec), inflated->first);
  }
  if (plain_spelling(spec.name) == "uniform") throw lone_uniform();
  throw unknown_family(given);
}

}  // namespace detail

LINDLEY_INLINE AnyFamily family_from(const FamilySpec& spec) {
  if (!spec.parts.empty()) {
    if (FamilySpec{.name = spec.name, .parts = spec.parts} != spec)
      throw Error(
          R"(give each response's options with its own family, as in {"family": "bernoulli", "link": "probit"})");
    return family_for_each_response(detail::mapped(spec.parts, family_from));
  }
  AnyFamily family = detail::assemble_family(spec);
  detail::refuse_unused_family_fields(spec, family.spec);
  return family;
}

LINDLEY_INLINE std::vector<std::string> family_names() {
  std::vector<std::string> names =
      detail::mapped(detail::family_catalogue(), [](const auto& entry) { return std::string(entry.name); });
  detail::append_all(names, detail::usual_inflated_names());
  return names;
}

LINDLEY_INLINE bool is_shipped_family(const std::string& name) {
  const detail::FamilyName parts = detail::parse_family_name(name);
  if (parts.is_mixture()) {
    return std::ranges::all_of(parts.components, [](const std::string& component) {
      return detail::plain_spelling(component) == "uniform" || is_shipped_family(component);
    });
  }
  if (detail::catalogue_entry(parts.base)) return true;
  // In brms, hurdle_cumulative is a family of its own, with a category 0.
  const auto inflated = detail::split_inflated_name(parts.base);
  return inflated && !detail::is_unsupported_brms_family(name) &&
         !detail::split_inflated_name(inflated->second) && is_shipped_family(inflated->second);
}

}  // namespace lindley
