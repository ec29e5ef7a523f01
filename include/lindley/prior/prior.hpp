// A prior as its user states it: a distribution, and the parameters that it is for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lindley/core/distribution.hpp"

namespace lindley {

// The fields of brms's `set_prior` that select parameters. An empty `coef` or `group` selects all.
struct PriorTarget {
  std::string class_name = "b";  // b, Intercept, sd, cor, cutpoints, or a parameter of the family or a term
  std::string coef{};
  std::string group{};
  std::string dpar{};  // this or `nlpar` names the parameter whose formula is meant; neither, the main one
  std::string nlpar{};
  std::string resp{};  // one of several responses; empty for all

  // The same selection in the formula of another parameter: `sd("subj").of("alpha")`.
  [[nodiscard]] LINDLEY_INLINE PriorTarget of(std::string parameter) const;
  // The same selection for one of several responses: `sigma().for_response("rt")`.
  [[nodiscard]] LINDLEY_INLINE PriorTarget for_response(std::string response) const;

  bool operator==(const PriorTarget&) const = default;
};

LINDLEY_INLINE PriorTarget intercept();
LINDLEY_INLINE PriorTarget coefficients();
LINDLEY_INLINE PriorTarget coefficient(std::string name);
LINDLEY_INLINE PriorTarget sd(std::string group = {}, std::string coef = {});
LINDLEY_INLINE PriorTarget cor(std::string group = {});
LINDLEY_INLINE PriorTarget sigma();
LINDLEY_INLINE PriorTarget family_parameter(std::string name);
LINDLEY_INLINE PriorTarget cutpoints();

struct Prior {
  PriorTarget target{};
  Distribution distribution{};
  std::optional<double> lb{};  // on the scale of the distribution
  std::optional<double> ub{};
  bool on_variance = false;  // the distribution is that of an SD's square
  bool is_default = false;   // the library chose it, not the user
  std::string source{};      // for the prior table: a citation, say

  bool operator==(const Prior&) const = default;
};

struct PriorOptions {
  std::optional<double> lb{};
  std::optional<double> ub{};
  bool on_variance = false;
  std::string source{};
};

LINDLEY_INLINE Prior prior(PriorTarget target, Distribution distribution, PriorOptions options = {});
LINDLEY_INLINE Prior prior(PriorTarget target, std::string_view distribution, PriorOptions options = {});

// In brms's order: `set_prior("normal(0, 1)", {.class_name = "sd", .group = "subj"})`.
LINDLEY_INLINE Prior set_prior(std::string_view distribution, PriorTarget target = {},
                               PriorOptions options = {});

// Reads `normal(0, sqrt(0.005))`. An empty text is flat, as in brms.
LINDLEY_INLINE Distribution parse_distribution(std::string_view text);

// For messages: `class sd, group "subj", coef "Intercept"`.
LINDLEY_INLINE std::string to_text(const PriorTarget& target);

}  // namespace lindley

#ifndef LINDLEY_PRECOMPILED
#include "lindley/prior/prior.ipp"
#endif
