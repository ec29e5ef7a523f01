// What researchers call the shipped families and their parameters. It gives words, and decides nothing.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lindley/detail/family/family_name.hpp"
#include "lindley/family/likelihood.hpp"

namespace lindley::detail {

struct FamilyGloss {
  std::string_view name;
  std::string_view title;      // before "family"
  std::string_view account{};  // a sentence, where the title doesn't say enough
};

inline FamilyGloss family_gloss(std::string_view name) {
  constexpr std::array glosses{
      FamilyGloss{"student", "Student t"},
      FamilyGloss{"exgaussian", "ex-Gaussian"},
      FamilyGloss{"weibull", "Weibull"},
      FamilyGloss{"inverse_gaussian", "inverse Gaussian"},
      FamilyGloss{"shifted_inverse_gaussian", "shifted inverse Gaussian (Wald)"},
      FamilyGloss{
          "skew_normal", "skew normal",
          "The skew normal distribution (Azzalini, 1985) was given by its mean, its SD and its skew."},
      FamilyGloss{
          "beta", "beta",
          "The beta distribution was given by its mean and its precision (Ferrari and Cribari-Neto, 2004)."},
      FamilyGloss{"beta_binomial", "beta-binomial"},
      FamilyGloss{"von_mises", "von Mises",
                  "The von Mises distribution is one of angles, here in radians (Fisher, 1993)."},
      FamilyGloss{"swap_mixture", "swap-error mixture",
                  "Each error was a von Mises angle around the target or around a non-target, or else a "
                  "uniform guess (Bays et al., 2009)."},
      FamilyGloss{"wiener", "Wiener diffusion",
                  "In the diffusion model (Ratcliff, 1978), noisy evidence with an SD of 1 drifts between "
                  "two boundaries, and the one that it reaches first gives the decision and its time."},
      FamilyGloss{"lognormal_race", "lognormal race",
                  "Each decision had an accumulator with a lognormal finishing time, and the first to finish "
                  "won (Rouder et al., 2015)."},
      FamilyGloss{"racing_diffusion", "racing diffusion",
                  "Each decision had an accumulator of noisy evidence, and the first to reach the threshold "
                  "won (Tillman et al., 2020)."},
      FamilyGloss{"lba", "linear ballistic accumulator",
                  "Each decision had an accumulator that rose in a straight line, and the first to reach the "
                  "threshold won (Brown and Heathcote, 2008)."},
      FamilyGloss{"bernoulli", "Bernoulli"},
      FamilyGloss{"poisson", "Poisson"},
      FamilyGloss{"negbinomial", "negative binomial"},
      FamilyGloss{"ordered_beta", "ordered beta",
                  "The ordered beta distribution gives each end of the scale a probability of its own "
                  "(Kubinec, 2023)."},
      FamilyGloss{"cumulative", "cumulative",
                  "Cutpoints divided a latent scale into the ordered categories (Bürkner and Vuorre, 2019)."},
      FamilyGloss{"acat", "adjacent-category",
                  "Each cutpoint decided between two neighbouring categories (Bürkner and Vuorre, 2019)."},
      FamilyGloss{"sratio", "stopping-ratio",
                  "Each cutpoint decided whether a response that had reached a category stopped there "
                  "(Bürkner and Vuorre, 2019)."},
      FamilyGloss{"cratio", "continuation-ratio",
                  "Each cutpoint decided whether a response that had reached a category went beyond it "
                  "(Bürkner and Vuorre, 2019)."},
      FamilyGloss{
          "categorical", "categorical",
          "Each category but the first had coefficients of its own, for its log odds against the first."},
      FamilyGloss{"meta_d", "meta-d′",
                  "Choices followed equal-variance signal detection, and confidence the same model with the "
                  "sensitivity meta-d′ (Maniscalco and Lau, 2012; Fleming, 2017)."}};
  const auto found = std::ranges::find(glosses, name, &FamilyGloss::name);
  return found == glosses.end() ? FamilyGloss{} : *found;
}

struct InflationGloss {
  std::string_view title;
  std::string_view account;
  std::string_view main_part;  // which responses the main formula describes
};

inline InflationGloss inflation_gloss(Inflation form) {
  if (form == Inflation::zero)
    return {"zero-inflated",
            "Some responses were extra zeros, and the main formula described the others (Lambert, 1992).",
            "apart from the extra zeros"};
  if (form == Inflation::hurdle)
    return {"hurdle",
            "One part of the model decided whether a response was zero, and the main formula described the "
            "other part (Mullahy, 1986).",
            "in the model's part for responses above zero"};
  return {"zero-one-inflated",
          "The responses 0 and 1 had probabilities of their own, and the main formula described those "
          "between (Ospina and Ferrari, 2010).",
          "between 0 and 1"};
}

struct FamilyWords {
  std::string title{};                 // "zero-inflated negative binomial"
  std::vector<std::string> account{};  // sentences, with their sources
  std::string main_part{};             // empty if the main formula describes all responses
  std::string base{};                  // the name without any inflation
  std::vector<FamilyWords> components{};
};

inline FamilyWords words_of_family_name(const std::string& given) {
  const FamilyName name = parse_family_name(given);
  FamilyWords words{.base = name.base};
  if (name.is_mixture()) {
    words.components = mapped(name.components, words_of_family_name);
    words.account = {
        "Each response came from one of the mixture's components, without a record of which (McLachlan and "
        "Peel, 2000)."};
    for (const FamilyWords& component : words.components) append_new(words.account, component.account);
    words.title = joined(mapped(words.components, &FamilyWords::title), " and ") + " mixture";
  } else if (const auto inflated = split_inflated_name(name.base)) {
    const InflationGloss gloss = inflation_gloss(inflated->first);
    words = words_of_family_name(inflated->second);
    words.title.insert(0, std::string(gloss.title) + " ");
    words.account.emplace_back(gloss.account);
    words.main_part = gloss.main_part;
  } else {
    const FamilyGloss gloss = family_gloss(name.base);
    words.title = gloss.title.empty() ? name.base : gloss.title;
    std::ranges::replace(words.title, '_', ' ');
    if (!gloss.account.empty()) words.account.emplace_back(gloss.account);
  }
  return words;
}

// A user's family may have any name, which then tells nothing.
inline FamilyWords words_of_family(const AnyFamily& family) {
  const bool is_own = family.is_custom || !family.spec.parameters.empty();
  return is_own ? FamilyWords{.title = family.spec.name} : words_of_family_name(family.spec.name);
}

// Both are empty where its name is all that can be said.
struct ParameterWords {
  std::string noun{};   // "the boundary separation"
  std::string event{};  // of a probability or of log odds: "an extra zero"
};

inline ParameterWords words_of_plain_parameter(std::string_view family, std::string_view name) {
  struct Gloss {
    std::string_view family;  // empty for any
    std::string_view name;
    std::string_view noun;
    std::string_view event{};
  };
  constexpr std::array glosses{Gloss{"wiener", "mu", "the drift rate"},
                               Gloss{"wiener", "bs", "the boundary separation"},
                               Gloss{"wiener", "bias", "the relative starting point"},
                               Gloss{"wiener", "sv", "the SD of the drift across trials"},
                               Gloss{"racing_diffusion", "bs", "the threshold"},
                               Gloss{"lba", "start", "the range of starting points"},
                               Gloss{"lba", "gap", "the least distance to the threshold"},
                               Gloss{"meta_d", "mu", "the M-ratio"},
                               Gloss{"meta_d", "dprime", "the sensitivity"},
                               Gloss{"meta_d", "criterion", "the criterion of the choice"},
                               Gloss{"", "ndt", "the non-decision time"},
                               Gloss{"", "kappa", "the concentration"},
                               Gloss{"", "disc", "the reciprocal of the latent SD"},
                               Gloss{"", "zi", "", "an extra zero"},
                               Gloss{"", "hu", "", "a zero"},
                               Gloss{"", "zoi", "", "a response at either end"},
                               Gloss{"", "coi", "", "the upper end rather than the lower"},
                               Gloss{"", "memory", "", "a response from memory"},
                               Gloss{"", "swap", "", "a swap in a response from memory"}};
  const auto found = std::ranges::find_if(glosses, [&](const Gloss& gloss) {
    return gloss.name == name && (gloss.family.empty() || gloss.family == family);
  });
  if (family.empty() || found == glosses.end()) return {};
  return {std::string(found->noun), std::string(found->event)};
}

// "the uniform component", or "component 2" where another is of the same family.
inline std::string component_words(const FamilyWords& mixture, std::size_t component) {
  const std::string& title = mixture.components[component].title;
  return std::ranges::count(mixture.components, title, &FamilyWords::title) > 1
             ? "component " + std::to_string(component + 1)
             : "the " + title + " component";
}

// The component whose number ends this name, counted from 0.
inline std::optional<std::size_t> component_of_parameter(const FamilyWords& mixture,
                                                         const std::string& name) {
  for (std::size_t k = mixture.components.size(); k-- > 0;) {
    if (name.ends_with(std::to_string(k + 1))) return k;
  }
  return std::nullopt;
}

inline ParameterWords words_of_parameter(const AnyFamily& family, const std::string& name) {
  const FamilyWords own = words_of_family(family);
  const std::optional<std::size_t> k = component_of_parameter(own, name);
  if (!k) return words_of_plain_parameter(own.base, name);
  const std::string stem = name.substr(0, name.size() - std::to_string(*k + 1).size()),
                    whose = component_words(own, *k);
  if (stem == "theta") return {.event = "a response from " + whose};
  ParameterWords words = words_of_plain_parameter(own.components[*k].base, stem);
  if (words.noun.empty() && stem == "mu") words.noun = "the location";
  if (!words.noun.empty()) words.noun += " of " + whose;
  if (!words.event.empty()) words.event += " in " + whose;
  return words;
}

}  // namespace lindley::detail
